// One room of the cube, ray traced, with whatever shows through its doors.
// Meters: x to the right, y up, z ahead, from the middle of a room's floor.
// The eye stands behind the room and looks in, as into a doll's house.
#ifdef VERTEX
in vec4 bounds;
out vec2 share;

void main() {
    share = corner;
    gl_Position = vec4(mix(bounds.xy, bounds.zw, corner), 0.0, 1.0);
}
#else
uniform vec3 eye;
uniform vec2 slopes;       // of the rays at the picture's right edge and at its top
uniform int rooms[25];     // five rows of five, from the player's row onward: the bits below
uniform vec3 level_paint;
uniform sampler2D signs;   // the room's name on the left half, its level on the right
in vec2 share;

const int AHEAD = 1, RIGHT = 2, BEHIND = 4, LEFT = 8, UP = 16, DOWN = 32, OUTSIDE = 64;
const int CARS_SHIFT = 8;  // four bits for each far corner: the paint, or 0 for an empty bay

const float HALF = 4.5, HEIGHT = 4.4, FAR = 1e3;
const vec2 DOOR = vec2(1.6, 3.1);  // half its width, and its height
const float JAMB = 0.45;
const vec2 UP_HATCH = vec2(-1.75, -0.6), DOWN_HATCH = vec2(1.75, -1.7);
const float HATCH = 0.85;
const vec3 CONCRETE = vec3(0.52, 0.51, 0.49), YELLOW = vec3(0.95, 0.62, 0.04);
const vec3 LAMPLIGHT = vec3(1.0, 0.93, 0.8), DAYLIGHT = vec3(1.0, 1.1, 1.15), GLOOM = vec3(0.012, 0.016, 0.03);

bool has(int room, int bit) { return (room & bit) != 0; }
float hash(vec2 p) { return fract(sin(dot(p, vec2(41.3, 289.1))) * 43758.5); }
float between(float v, float low, float high) { return step(low, v) * step(v, high); }
float square(vec2 p) { return max(abs(p.x), abs(p.y)); }
vec3 hazard(float along) { return mix(vec3(0.02), YELLOW, step(0.5, fract(along * 1.8))); }

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

float grime(vec2 p) { return 0.82 + 0.22 * noise(p * 0.9) + 0.1 * noise(p * 11.0); }

int room_at(ivec2 cell) { return abs(cell.x) > 2 || cell.y > 4 ? OUTSIDE : rooms[cell.y * 5 + cell.x + 2]; }
int parked(int room, float x) { return room >> CARS_SHIFT + (x < 0.0 ? 0 : 4) & 15; }

vec3 light_at(vec3 p, vec3 normal) {
    float light = 0.07;
    for (int lamp = 0; lamp < 3; lamp++) {
        vec3 to = vec3(lamp == 2 ? 0.0 : lamp * 5.0 - 2.5, HEIGHT - 0.7, lamp == 2 ? -2.4 : 2.0) - p;
        light += 4.6 * max(0.16, dot(normal, normalize(to))) / (3.0 + dot(to, to));
    }
    return LAMPLIGHT * light;
}

// ---- Things that stand in a room, as distances to their surfaces

float slab(vec3 p, vec3 size, float rounding) { return length(max(abs(p) - size + rounding, 0.0)) - rounding; }

vec3 in_bay(vec3 p) { return vec3(abs(abs(p.x) - 3.1), p.y, p.z - 2.55); }

float wheels(vec3 q) { return slab(vec3(q.x - 0.7, length(vec2(q.y - 0.33, abs(q.z) - 1.1)), 0), vec3(0.16, 0.33, 1), 0.06); }

float car(vec3 q) {
    float taper = max(q.y - 0.9, 0.0);
    float cabin = slab(vec3(q.x + 0.25 * taper, q.y - 1.1, abs(q.z + 0.2) + 0.7 * taper), vec3(0.78, 0.42, 1.3), 0.14);
    return min(min(slab(q - vec3(0, 0.62, 0), vec3(0.84, 0.36, 1.75), 0.17), cabin * 0.8), wheels(q));
}

float ladder(vec3 p, float top) {
    float rails = length(vec3(abs(p.x) - 0.36, max(p.y - top, 0.0), p.z));
    float rungs = length(vec3(max(abs(p.x) - 0.36, 0.0), p.y - clamp(round(p.y / 0.4) * 0.4, -9.0, top - 0.4), p.z));
    return min(rails - 0.05, rungs - 0.035);
}

float ladders(vec3 p, int room) {
    float up = has(room, UP) ? ladder(p - vec3(UP_HATCH.x, 0, UP_HATCH.y + 0.6), 9.0) : FAR;
    return min(up, has(room, DOWN) ? ladder(p - vec3(DOWN_HATCH.x, 0, DOWN_HATCH.y + 0.7), 0.8) : FAR);
}

float things(vec3 p, int room) {
    float cars = parked(room, p.x) != 0 ? car(in_bay(p)) : FAR;
    return min(cars, ladders(p, room));
}

vec3 car_color(vec3 q, vec3 normal, int paint) {
    const vec3 PAINTS[8] = vec3[](vec3(0.7, 0.04, 0.03), vec3(0.04, 0.2, 0.7), vec3(0.85), vec3(0.9, 0.55, 0.03),
        vec3(0.03, 0.42, 0.36), vec3(0.3, 0.33, 0.38), vec3(0.85, 0.22, 0.03), vec3(0.33, 0.1, 0.45));
    if (wheels(q) < 0.012) return vec3(q.x > 0.8 && length(vec2(q.y - 0.33, abs(q.z) - 1.1)) < 0.17 ? 0.6 : 0.015);
    bool is_pane = abs(normal.z) > 0.75 || abs(normal.x) > 0.93 && abs(q.z + 0.2) > 0.05;
    if (between(q.y, 1.03, 1.38) > 0.0 && is_pane) return vec3(0.03, 0.06, 0.1) + 0.3 * (q.y - 1.03) * vec3(0.6, 0.8, 1);
    if (q.y < 0.44) return vec3(0.05);
    if (q.z < -1.6 && between(q.y, 0.68, 0.84) * between(q.x, 0.46, 0.8) > 0.0) return vec3(2.2, 0.06, 0.03);
    if (q.z < -1.6 && between(q.y, 0.52, 0.66) * step(q.x, 0.26) > 0.0) return vec3(1.6, 1.4, 0.6);
    return PAINTS[paint % 8];
}

vec3 shade_thing(vec3 p, vec3 ray, int room) {
    vec2 e = vec2(0.004, -0.004);
    vec3 normal = normalize(e.xyy * things(p + e.xyy, room) + e.yyx * things(p + e.yyx, room)
                          + e.yxy * things(p + e.yxy, room) + e.xxx * things(p + e.xxx, room));
    vec3 paint = ladders(p, room) < 0.02 ? YELLOW : car_color(in_bay(p), normal, parked(room, p.x));
    float gleam = 0.25 * pow(max(reflect(ray, normal).y, 0.0), 3.0);
    return paint * (light_at(p, normal) + 0.22) + gleam * LAMPLIGHT;
}

// ---- The room itself

float arrow(vec2 p) {
    return max(between(p.y, 0.0, 0.7) * step(abs(p.x), 0.13), step(0.7, p.y) * step(abs(p.x) * 1.5, 1.35 - p.y));
}

vec3 shade_floor(vec3 p, int room) {
    vec3 paint = vec3(0.2, 0.21, 0.235) * grime(p.xz);
    float lines = between(abs(p.x), 1.9, 2.0) * step(0.9, p.z);
    float arrows = float(has(room, AHEAD)) * arrow(vec2(p.x, p.z * 0.6 - 0.8))
        + float(has(room, BEHIND)) * arrow(vec2(p.x, -p.z - 1.9))
        + float(has(room, p.x > 0.0 ? RIGHT : LEFT)) * arrow(vec2(p.z * 0.6, abs(p.x) - 2.9));
    paint = mix(paint, vec3(0.85), max(lines, arrows) * (0.65 + 0.3 * noise(p.xz * 7.0)));
    paint *= 1.0 - 0.4 * smoothstep(0.7, 0.9, noise(p.xz * 0.8 + float(room >> CARS_SHIFT)));
    if (has(room, DOWN) && square(p.xz - DOWN_HATCH) < HATCH + 0.2) paint = hazard(p.x + p.z);
    if (parked(room, p.x) != 0) paint *= 0.15 + 0.85 * smoothstep(-0.1, 0.6, slab(in_bay(p), vec3(0.7, 1, 1.6), 0.3));
    return paint * light_at(p, vec3(0, 1, 0)) * smoothstep(-1.2, 0.9, HALF - max(abs(p.x), p.z));
}

vec3 shade_ceiling(vec3 p, int room) {
    if (has(room, UP) && square(p.xz - UP_HATCH) < HATCH + 0.2) return 0.6 * hazard(p.x + p.z);
    vec2 tube = p.z > 0.5 ? vec2(abs(p.x) - 2.5, p.z - 2.0) : vec2(p.x - 0.9, p.z + 2.0);
    float from_tube = slab(vec3(tube, 0), vec3(0.8, 0.12, 1), 0.02);
    if (from_tube <= 0.0) return 3.0 * LAMPLIGHT;
    float rib = mix(0.55, 1.0, smoothstep(0.0, 0.5, fract(p.z / 1.5)));
    return CONCRETE * grime(p.xz) * rib * (0.11 + 0.5 * exp(-1.6 * from_tube)) * LAMPLIGHT;
}

// `along` runs from left to right for someone who faces the wall.
vec3 shade_wall(vec3 p, vec3 normal, float along, bool has_door, bool is_exit, bool is_signed) {
    vec2 at = vec2(along, p.y);
    vec3 paint = CONCRETE * grime(at * vec2(1.0, 0.4));
    paint *= 1.0 - 0.25 * step(fract(along / 1.5 + 0.5), 0.012);
    paint = mix(paint, level_paint * grime(at), between(p.y, 0.0, 1.5));
    paint = mix(paint, vec3(0.85), between(p.y, 1.5, 1.62));
    vec2 on_sign = vec2((abs(along) - 3.05) * sign(along) / 2.4, (2.75 - p.y) / 2.4) + 0.5;
    if (is_signed && square(on_sign - 0.5) < 0.5)
        paint = mix(paint, level_paint * 0.55, textureLod(signs, vec2((on_sign.x + step(0.0, along)) / 2.0, on_sign.y), 0.0).r);
    if (has_door && abs(along) < DOOR.x + 0.24 && p.y < DOOR.y + 0.24) {
        if (is_exit) return vec3(0.1, 1.3, 0.55);
        paint = hazard(abs(along) + p.y);
    }
    float corners = smoothstep(-1.0, 1.0, HALF - abs(along)) * smoothstep(-1.0, 0.8, min(p.y, HEIGHT - p.y));
    return paint * light_at(p, normal) * corners;
}

vec3 shade_shaft(vec3 p, vec3 ray, vec2 hatch) {
    vec2 to_sides = (hatch + sign(ray.xz) * HATCH - p.xz) / ray.xz;
    float depth = abs(ray.y) * min(to_sides.x, to_sides.y);
    float face = to_sides.x < to_sides.y ? 0.6 : 1.0;
    return face * (ray.y > 0.0 ? LAMPLIGHT * (0.25 + 2.2 * depth) : CONCRETE * 0.25 * exp(-5.0 * depth));
}

vec3 shade_outdoors(vec3 ray) {
    float bearing = atan(ray.x, ray.z), roofs = hash(vec2(floor(bearing * 45.0), 1.0)) * 0.06 - 0.04;
    if (ray.y < -0.1 + 0.03 * noise(vec2(bearing * 70.0))) return vec3(0.22, 0.55, 0.13) * (0.8 + 0.5 * noise(ray.xy * 160.0));
    if (ray.y < roofs) return vec3(0.45, 0.6, 0.8) * (1.0 + 5.0 * roofs);
    return mix(vec3(1.6, 1.5, 1.2), vec3(0.45, 0.9, 1.8), smoothstep(-0.04, 0.06, ray.y));
}

// ---- Following a ray from room to room

vec3 trace(vec3 ray) {
    ivec2 cell = ivec2(0);
    vec3 from = eye, normal;
    float start = (-HALF - eye.z) / ray.z, t, dimming = 1.0;
    int room, side;
    bool is_thing = false, has_door, is_exit;
    for (int hop = 0; hop < 7; hop++) {
        room = room_at(cell);
        if (has(room, OUTSIDE)) return shade_outdoors(ray);
        vec3 exits = (vec3(sign(ray.x) * HALF, step(0.0, ray.y) * HEIGHT, HALF) - from) / ray;
        t = min(exits.x, min(exits.y, exits.z));
        for (float march = start, tries = 0.0; march < t && tries < 48.0 && !is_thing; tries++) {
            float gap = things(from + ray * march, room);
            if (gap < 0.004) { is_thing = true; t = march; }
            march += min(gap, 2.0);
        }
        normal = -sign(ray) * vec3(equal(exits, vec3(t)));
        if (is_thing || normal.y != 0.0) break;
        side = normal.z != 0.0 ? AHEAD : ray.x > 0.0 ? RIGHT : LEFT;
        ivec2 onward = ivec2(-normal.xz);
        has_door = has(room, side);
        is_exit = has(room_at(cell + onward), OUTSIDE);
        vec3 near = from + ray * t, far = near + ray * JAMB / -dot(ray, normal);
        if (!has_door || abs(side == AHEAD ? near.x : near.z) > DOOR.x || near.y > DOOR.y) break;
        if (abs(side == AHEAD ? far.x : far.z) > DOOR.x || far.y > DOOR.y)
            return dimming * CONCRETE * (is_exit ? DAYLIGHT : 0.22 * LAMPLIGHT);
        cell += onward;
        from.xz -= 2.0 * HALF * vec2(onward);
        start = t;
        dimming *= 0.55;
    }
    vec3 p = from + ray * t, seen;
    if (is_thing) seen = shade_thing(p, ray, room);
    else if (normal.y > 0.0 && has(room, DOWN) && square(p.xz - DOWN_HATCH) < HATCH) seen = shade_shaft(p, ray, DOWN_HATCH);
    else if (normal.y < 0.0 && has(room, UP) && square(p.xz - UP_HATCH) < HATCH) seen = shade_shaft(p, ray, UP_HATCH);
    else if (normal.y > 0.0) seen = shade_floor(p, room);
    else if (normal.y < 0.0) seen = shade_ceiling(p, room);
    else seen = shade_wall(p, normal, side == AHEAD ? p.x : p.z * normal.x, has_door, is_exit, cell == ivec2(0) && side == AHEAD);
    return mix(GLOOM, seen, dimming);
}

void main() {
    vec2 across = (share - 0.5) * vec2(2.0, -2.0);
    vec3 light = trace(normalize(vec3(across * slopes, 1.0))) * (1.5 - 0.35 * dot(across, across));
    color = vec4(pow(1.0 - exp(-1.5 * light), vec3(1.0 / 2.0)), 1.0);
}
#endif
