// A convex polygon, as the pixels of its bounds that lie inside every edge.
#ifdef VERTEX
in vec4 bounds;
out vec2 pixel;

void main() {
    pixel = mix(bounds.xy, bounds.zw, corner);
    place(pixel);
}
#else
uniform vec3 edges[16];
uniform int edge_count;
uniform vec4 paint;
in vec2 pixel;

void main() {
    float inside = 1.0;
    for (int i = 0; i < edge_count; i++) inside = min(inside, dot(edges[i], vec3(pixel, 1.0)));
    color = paint / 255.0 * vec4(1.0, 1.0, 1.0, clamp(inside + 0.5, 0.0, 1.0));
}
#endif
