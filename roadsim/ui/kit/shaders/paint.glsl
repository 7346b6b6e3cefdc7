// One color over a rectangle, as thickly as each pixel's place calls for.
#ifdef VERTEX
in vec4 bounds;
out vec2 pixel;

void main() {
    pixel = mix(bounds.xy, bounds.zw, corner);
    place(pixel);
}
#elif defined(SURROUNDINGS)
uniform vec4 city_px;  // left, top, right, bottom
uniform float reach_px;
uniform vec4 paint;
in vec2 pixel;

// More and more thickly with the distance from the map.
void main() {
    vec2 beyond = max(max(city_px.xy - pixel, pixel - city_px.zw), 0.0);
    float left = 1.0 - min(length(beyond) / reach_px, 1.0);
    color = vec4(paint.rgb / 255.0, 1.0 - 0.88 * left * left);
}
#elif defined(POLYGON)
uniform vec3 edges[16];
uniform int edge_count;
uniform vec4 paint;
in vec2 pixel;

// A convex polygon: the pixels that lie inside every edge.
void main() {
    float inside = 1.0;
    for (int i = 0; i < edge_count; i++) inside = min(inside, dot(edges[i], vec3(pixel, 1.0)));
    color = paint / 255.0 * vec4(1.0, 1.0, 1.0, clamp(inside + 0.5, 0.0, 1.0));
}
#endif
