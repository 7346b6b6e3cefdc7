// A whole texture, stretched over a rectangle. As FOG, it says which tiles to paint out.
#ifdef VERTEX
in vec4 bounds;
out vec2 share;

void main() {
    share = corner;
    place(mix(bounds.xy, bounds.zw, corner));
}
#elif defined(FOG)
uniform sampler2D hidden;
uniform vec4 paint;
in vec2 share;

// Hides tiles whole, and shades softly into their neighbors.
void main() {
    float here = texelFetch(hidden, ivec2(min(share, 0.99999) * textureSize(hidden, 0)), 0).r;
    color = vec4(paint.rgb / 255.0, max(here, smoothstep(0.15, 0.5, texture(hidden, share).r)));
}
#else
uniform sampler2D picture;
uniform float opacity;
in vec2 share;

void main() {
    color = texture(picture, share) * vec4(1.0, 1.0, 1.0, opacity);
}
#endif
