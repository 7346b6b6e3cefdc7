// Hides tiles whole, and shades softly into their neighbors.
#ifdef VERTEX
in vec4 bounds;
out vec2 share;

void main() {
    share = corner;
    place(mix(bounds.xy, bounds.zw, corner));
}
#else
uniform sampler2D hidden;
uniform vec4 paint;
in vec2 share;

void main() {
    float here = texelFetch(hidden, ivec2(min(share, 0.99999) * textureSize(hidden, 0)), 0).r;
    color = vec4(paint.rgb / 255.0, max(here, smoothstep(0.15, 0.5, texture(hidden, share).r)));
}
#endif
