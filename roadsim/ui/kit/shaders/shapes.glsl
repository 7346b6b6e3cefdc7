// Rounded boxes (which also make circles and lines), and stamps cut from the lettering sheet.
#ifdef VERTEX
in vec4 box;    // center, half size
in vec4 style;  // axis, corner radius, stroke
in vec4 stamp;  // where its middle is on the sheet; 1 for a stamp; blur
in vec4 paint;
out vec2 local;
flat out vec4 shape, sheet_place, tint;

void main() {
    local = (corner * 2.0 - 1.0) * (box.zw + (1.0 - stamp.z) * stamp.w);
    shape = vec4(box.zw, style.zw);
    sheet_place = stamp;
    tint = paint / 255.0;
    place(box.xy + turned(local, style.xy));
}
#else
uniform sampler2D sheet;
in vec2 local;
flat in vec4 shape, sheet_place, tint;

void main() {
    vec2 beyond = abs(local) - shape.xy + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    if (shape.w > 0.0) outside = abs(outside + shape.w / 2.0) - shape.w / 2.0;
    float cover = clamp(0.5 - outside / sheet_place.w, 0.0, 1.0);
    if (sheet_place.z > 0.0) cover = texelFetch(sheet, ivec2(sheet_place.xy + local), 0).r;
    color = vec4(tint.rgb, tint.a * cover);
}
#endif
