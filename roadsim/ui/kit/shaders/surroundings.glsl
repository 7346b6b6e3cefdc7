// Paints over what lies round the map, more and more thickly with the distance from it.
#ifdef VERTEX
in vec4 bounds;
out vec2 pixel;

void main() {
    pixel = mix(bounds.xy, bounds.zw, corner);
    place(pixel);
}
#else
uniform vec4 city_px;  // left, top, right, bottom
uniform float reach_px;
uniform vec4 paint;
in vec2 pixel;

void main() {
    vec2 beyond = max(max(city_px.xy - pixel, pixel - city_px.zw), 0.0);
    float left = 1.0 - min(length(beyond) / reach_px, 1.0);
    color = vec4(paint.rgb / 255.0, 1.0 - 0.88 * left * left);
}
#endif
