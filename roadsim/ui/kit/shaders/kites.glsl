// Four corners and one color each, premultiplied. Two that share a side leave no seam.
#ifdef VERTEX
in vec4 first_two, last_two;  // as a strip of triangles
in vec4 paint;
flat out vec4 own_paint;

void main() {
    vec4 two = corner.y == 0.0 ? first_two : last_two;
    own_paint = paint;
    place(corner.x == 0.0 ? two.xy : two.zw);
}
#else
flat in vec4 own_paint;

void main() {
    color = own_paint;
}
#endif
