// A whole texture, stretched over a rectangle.
#ifdef VERTEX
in vec4 bounds;
out vec2 share;

void main() {
    share = corner;
    place(mix(bounds.xy, bounds.zw, corner));
}
#else
uniform sampler2D picture;
uniform float opacity;
in vec2 share;

void main() {
    color = texture(picture, share) * vec4(1.0, 1.0, 1.0, opacity);
}
#endif
