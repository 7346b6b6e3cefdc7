// One instance for each sprite. Palette indices become colors here, at the last moment.
#ifdef VERTEX
uniform vec2 center_m, center_px;
uniform float px_per_m;
in vec3 pose;
in vec2 size_m;
in vec4 source;
in vec3 look;  // row of the color table, opacity, and an owner, which does not show
out vec2 texel;
flat out vec4 limits;
flat out vec4 spread_and_look;
#ifdef LOWER
in vec3 deck, other_deck;  // as from art.ground.decks.strips_near
out vec2 aside_m;  // from the center line of each, to its shady side
#endif

void main() {
    vec2 size_px = size_m * px_per_m;
    vec2 spread = min(0.3 * source.zw / size_px, 1.5);
    // A pixel of margin lets the edge fade into the sheet's clear border.
    vec2 share = (corner - 0.5) * (1.0 + 1.0 / size_px);
    texel = source.xy + (share + 0.5) * source.zw;
    limits = vec4(source.xy - 1.0, source.xy + source.zw + 0.5);
    spread_and_look = vec4(spread, look.xy);
    vec2 axis = vec2(cos(pose.z), sin(pose.z));
    place(center_px + (pose.xy - center_m) * px_per_m + turned(share * size_px, axis));
#ifdef LOWER
    vec3 at = vec3(turned(share * size_m, axis), 1.0);
    aside_m = vec2(dot(deck, at), dot(other_deck, at));
#endif
}
#else
uniform sampler2D sheet;
uniform sampler2D colors;
in vec2 texel;
flat in vec4 limits;
flat in vec4 spread_and_look;
#ifdef LOWER
uniform float half_deck_m;
uniform vec2 shadow;  // how far it reaches, and the light that it leaves
in vec2 aside_m;

float deck_at(vec2 at_m) {
    return step(min(abs(at_m.x), abs(at_m.y)), half_deck_m);
}
#endif

vec4 tap(vec2 way) {
    vec2 at = clamp(texel + way * spread_and_look.xy, limits.xy, limits.zw);
    float index = texelFetch(sheet, ivec2(at), 0).r;
    vec4 found = texelFetch(colors, ivec2(index * 255.0 + 0.5, spread_and_look.z + 0.5), 0);
    return vec4(found.rgb * found.a, found.a);
}

void main() {
    vec4 sum = tap(vec2(-1.2, -0.4)) + tap(vec2(0.4, -1.2)) + tap(vec2(1.2, 0.4)) + tap(vec2(-0.4, 1.2));
    color = vec4(sum.rgb / max(sum.a, 1e-4), sum.a / 4.0 * spread_and_look.w);
#ifdef LOWER
    color.rgb *= mix(1.0, shadow.y, deck_at(aside_m - shadow.x));
    color.a *= 1.0 - deck_at(aside_m);
#endif
}
#endif
