// The map as one quad. Each pixel finds its tile, then its place on the sheet of tiles.
#ifdef VERTEX
uniform vec2 origin_px;
uniform float tile_on_screen_px;
in vec4 bounds;
out vec2 tile;

void main() {
    vec2 pixel = mix(bounds.xy, bounds.zw, corner);
    // The nudge keeps pixels off the line between two texels, where they would flicker.
    tile = (pixel + 0.03 - origin_px) / tile_on_screen_px;
    place(pixel);
}
#else
uniform usampler2D cells;  // each tile's column and row on the sheet
uniform sampler2D sheet;
uniform sampler2D colors;
uniform float tile_px;
in vec2 tile;

void main() {
    ivec2 whole = clamp(ivec2(tile), ivec2(0), textureSize(cells, 0) - 1);
    vec2 within = clamp((tile - whole) * tile_px, 0.5, tile_px - 0.5);
    vec2 texel = vec2(texelFetch(cells, whole, 0).xy) * tile_px + within;
#ifdef SHRUNK
    color = texture(sheet, texel / textureSize(sheet, 0));
#else
    float index = texelFetch(sheet, ivec2(texel), 0).r;
    color = texelFetch(colors, ivec2(index * 255.0 + 0.5, 0), 0);
#endif
    color.a = 1.0;
}
#endif
