// Put before every shader. Positions are framebuffer pixels from the top left.
#ifdef VERTEX
uniform vec2 screen_px;
in vec2 corner;  // of the quad: 0 or 1 each way

void place(vec2 pixel) {
    gl_Position = vec4((pixel / screen_px * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}

vec2 turned(vec2 point, vec2 axis) {
    return point.x * axis + point.y * vec2(-axis.y, axis.x);
}
#else
out vec4 color;
#endif
