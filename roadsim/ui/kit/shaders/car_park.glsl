// One room of the cube, ray traced, with whatever shows through its doors.
// Meters: x to the right, y up, z ahead, from the middle of a room's floor.
// The eye stands behind the room and looks in, as into a doll's house.
#ifdef VERTEX
in vec4 bounds;  // the part of the picture to fill, in shares of its size
out vec2 share;

void main() {
    share = mix(bounds.xy, bounds.zw, corner);
    gl_Position = vec4(share * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform vec3 eye;
uniform vec2 slopes;  // of the rays at the picture's right edge and at its top
uniform int rooms[25];  // five rows of five, from the player's row onward, in the bits below
uniform vec3 level_paint;
uniform sampler2D signs;  // the level on the left half, the room's name on the right
in vec2 share;

const int AHEAD = 1, RIGHT = 2, BEHIND = 4, LEFT = 8, UP = 16, DOWN = 32, OUTSIDE = 64;
const int CARS_SHIFT = 8;  // then four bits for each far corner: a paint, or 0 for an empty bay

const float HALF = 4.5, HEIGHT = 4.4, FAR = 1e3;
const vec2 DOOR = vec2(1.6, 3.1);  // half its width, and its height
const float JAMB = 0.45, HATCH = 0.85;
const vec3 UP_HATCH = vec3(-1.7, HEIGHT, -0.6), DOWN_HATCH = vec3(1.75, 0.0, -1.7);
const vec3 LADDER = vec3(0.0, 0.0, 0.7);  // from the middle of its hatch
const vec3 BAY = vec3(3.1, 0.0, 2.55);

const vec3 CONCRETE = vec3(0.52, 0.51, 0.49), YELLOW = vec3(0.95, 0.62, 0.04);
const vec3 LAMPLIGHT = vec3(1.0, 0.93, 0.8), GLOOM = vec3(0.012, 0.016, 0.03);
const vec3 LAMPS[3] = vec3[](vec3(-2.5, 3.7, 2.0), vec3(2.5, 3.7, 2.0), vec3(0.5, 3.7, -2.2));
const vec3 CAR_PAINTS[8] = vec3[](
    vec3(0.7, 0.04, 0.03), vec3(0.04, 0.2, 0.7), vec3(0.85), vec3(0.9, 0.55, 0.03),
    vec3(0.03, 0.42, 0.36), vec3(0.1, 0.12, 0.16), vec3(0.85, 0.22, 0.03), vec3(0.33, 0.1, 0.45));

bool has(int room, int bit) { return (room & bit) != 0; }
bool between(float value, float low, float high) { return low <= value && value <= high; }
float square(vec2 p) { return max(abs(p.x), abs(p.y)); }
float hash(vec2 p) { return fract(fract(dot(p, vec2(0.1271, 0.3117))) * (p.x + 3.0 * p.y + 97.3)); }
vec3 hazard(float along) { return mix(vec3(0.02), YELLOW, step(0.5, fract(along * 1.8))); }

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

int room_at(ivec2 cell) {
    return abs(cell.x) > 2 || cell.y > 4 ? OUTSIDE : rooms[cell.y * 5 + cell.x + 2];
}

int parked(int room, float x) { return (room >> (CARS_SHIFT + (x < 0.0 ? 0 : 4))) & 15; }

vec3 light_at(vec3 p, vec3 normal) {
    float light = 0.07;
    for (int lamp = 0; lamp < 3; lamp++) {
        vec3 to = LAMPS[lamp] - p;
        light += 4.6 * max(0.16, dot(normal, normalize(to))) / (3.0 + dot(to, to));
    }
    return LAMPLIGHT * light;
}

// Cars and ladders, each as the distance from a point to its surface.

float slab(vec3 p, vec3 size, float rounding) {
    return length(max(abs(p) - size + rounding, 0.0)) - rounding;
}

// A point measured from the middle of the nearer bay, folded about the car's center line.
vec3 in_bay(vec3 p) { return vec3(abs(abs(p.x) - BAY.x), p.y, p.z - BAY.z); }
float from_axle(vec3 q) { return length(vec2(q.y - 0.33, abs(q.z) - 1.1)); }
float wheels(vec3 q) { return slab(vec3(q.x - 0.7, from_axle(q), 0), vec3(0.16, 0.33, 1), 0.06); }

float car(vec3 q) {
    float rise = max(q.y - 0.9, 0.0);
    vec3 tapered = vec3(q.x + 0.25 * rise, q.y - 1.1, abs(q.z + 0.2) + 0.7 * rise);
    float cabin = 0.8 * slab(tapered, vec3(0.78, 0.42, 1.3), 0.14);
    float body = slab(q - vec3(0, 0.62, 0), vec3(0.84, 0.36, 1.75), 0.17);
    return min(min(body, cabin), wheels(q));
}

float ladder(vec3 p) {
    float rails = length(vec3(abs(p.x) - 0.36, max(p.y - 0.8, 0.0), p.z));
    float rung_y = min(round(p.y / 0.4), 1.0) * 0.4;
    float rungs = length(vec3(max(abs(p.x) - 0.36, 0.0), p.y - rung_y, p.z));
    return min(rails - 0.05, rungs - 0.035);
}

float ladders(vec3 p, int room) {
    bool is_left = p.x < 0.0;
    float gap = ladder(p - LADDER - (is_left ? UP_HATCH : DOWN_HATCH));
    return has(room, is_left ? UP : DOWN) ? gap : FAR;
}

float things(vec3 p, int room) {
    return min(parked(room, p.x) != 0 ? car(in_bay(p)) : FAR, ladders(p, room));
}

// Widens a stretch of the ray to take in its passage through a box.
vec2 with_box(vec2 stretch, bool is_there, vec3 to_box, vec3 size, vec3 ray) {
    vec3 near = (to_box - sign(ray) * size) / ray, far = (to_box + sign(ray) * size) / ray;
    vec2 within = vec2(max(near.x, max(near.y, near.z)), min(far.x, min(far.y, far.z)));
    if (!is_there || within.x > within.y) return stretch;
    return vec2(min(stretch.x, within.x), max(stretch.y, within.y));
}

// How far along the ray it meets a thing. Marching is slow, so most rays are spared it.
float meet_thing(vec3 from, vec3 ray, float first, float last, int room) {
    const vec3 CAR_BOX = vec3(0.9, 1.55, 1.8), LEFT_BAY = BAY * vec3(-1, 1, 1);
    vec2 stretch = vec2(FAR, 0.0);
    stretch = with_box(stretch, parked(room, -1.0) != 0, LEFT_BAY - from, CAR_BOX, ray);
    stretch = with_box(stretch, parked(room, 1.0) != 0, BAY - from, CAR_BOX, ray);
    stretch = with_box(stretch, has(room, UP), UP_HATCH + LADDER - from, vec3(0.42, 5, 0.06), ray);
    stretch = with_box(
        stretch, has(room, DOWN), DOWN_HATCH + LADDER - from, vec3(0.42, 0.9, 0.06), ray);
    float t = max(first, stretch.x);
    for (int tries = 0; tries < 48 && t < min(last, stretch.y); tries++) {
        float gap = things(from + ray * t, room);
        if (gap < 0.004) return t;
        t += min(gap, 1.0);
    }
    return FAR;
}

vec3 shade_thing(vec3 p, vec3 ray, int room) {
    const vec2 E = vec2(0.004, -0.004);
    vec3 normal = normalize(E.xyy * things(p + E.xyy, room) + E.yyx * things(p + E.yyx, room)
                          + E.yxy * things(p + E.yxy, room) + E.xxx * things(p + E.xxx, room));
    vec3 q = in_bay(p), paint = CAR_PAINTS[parked(room, p.x) % 8];
    bool is_tail = q.z < -1.6;
    bool is_pane = abs(normal.z) > 0.75 || (abs(normal.x) > 0.93 && abs(q.z + 0.2) > 0.05);
    if (ladders(p, room) < 0.02) paint = YELLOW;
    else if (wheels(q) < 0.012) paint = vec3(q.x > 0.8 && from_axle(q) < 0.17 ? 0.5 : 0.015);
    else if (is_pane && between(q.y, 1.03, 1.38)) return vec3(0.1, 0.18, 0.3) * (q.y - 0.98);
    else if (q.y < 0.44) paint = vec3(0.04);
    else if (is_tail && between(q.y, 0.68, 0.84) && q.x > 0.46) paint = vec3(2.2, 0.06, 0.03);
    else if (is_tail && between(q.y, 0.52, 0.66) && q.x < 0.26) paint = vec3(1.6, 1.4, 0.6);
    float gleam = 0.2 * pow(max(reflect(ray, normal).y, 0.0), 3.0);
    return paint * (light_at(p, normal) + 0.2) + gleam * LAMPLIGHT;
}

// The room itself.

bool arrow(vec2 p) {
    return p.y < 0.7 ? p.y > 0.0 && abs(p.x) < 0.13 : abs(p.x) * 1.5 < 1.35 - p.y;
}

vec3 shade_floor(vec3 p, int room, float grime) {
    bool is_marked = (between(abs(p.x), 1.9, 2.0) && p.z > 0.9)
        || (has(room, AHEAD) && arrow(vec2(p.x, p.z * 0.6 - 0.8)))
        || (has(room, BEHIND) && arrow(vec2(p.x, -p.z - 1.9)))
        || (has(room, p.x > 0.0 ? RIGHT : LEFT) && arrow(vec2(p.z * 0.6, abs(p.x) - 2.9)));
    vec3 paint = (is_marked ? vec3(0.8) : vec3(0.19, 0.205, 0.24)) * grime * grime;
    if (has(room, DOWN) && square(p.xz - DOWN_HATCH.xz) < HATCH + 0.2) paint = hazard(p.x + p.z);
    if (parked(room, p.x) != 0)
        paint *= mix(0.15, 1.0, smoothstep(-0.1, 0.6, slab(in_bay(p), vec3(0.7, 1, 1.6), 0.3)));
    return paint * smoothstep(-1.2, 0.9, HALF - max(abs(p.x), p.z));
}

vec3 shade_ceiling(vec3 p, int room, float grime) {
    if (has(room, UP) && square(p.xz - UP_HATCH.xz) < HATCH + 0.2) return 0.6 * hazard(p.x + p.z);
    vec2 tube = p.z > 0.5 ? vec2(abs(p.x), p.z) - LAMPS[1].xz : p.xz - vec2(0.9, -2.0);
    float from_tube = slab(vec3(tube, 0), vec3(0.8, 0.12, 1), 0.02);
    float rib = mix(0.55, 1.0, smoothstep(0.0, 0.5, fract(p.z / 1.5)));
    vec3 lit = CONCRETE * grime * rib * (0.11 + 0.5 * exp(-1.6 * from_tube));
    return LAMPLIGHT * (from_tube <= 0.0 ? vec3(3.0) : lit);
}

// `at` is across the wall from its middle, and up it.
vec3 shade_wall(vec2 at, bool has_door, bool is_exit, bool is_signed, float grime) {
    vec3 paint = at.y < 1.5 ? level_paint : at.y < 1.62 ? vec3(0.85) : CONCRETE;
    if (fract(at.x / 1.5 + 0.5) < 0.012) paint *= 0.75;
    vec2 on_sign = vec2(at.x - 3.15 * sign(at.x), 2.8 - at.y) / 2.4 + 0.5;
    if (is_signed && square(on_sign - 0.5) < 0.5) {
        vec2 texel = vec2((on_sign.x + step(0.0, at.x)) / 2.0, on_sign.y);
        paint = mix(paint, level_paint * 0.4, textureLod(signs, texel, 0.0).r);
    }
    if (has_door && abs(at.x) < DOOR.x + 0.24 && at.y < DOOR.y + 0.24)
        paint = is_exit ? vec3(0.05, 1.5, 0.4) : hazard(abs(at.x) + at.y);
    float from_edges = min(at.y, HEIGHT - at.y);
    return paint * grime * smoothstep(-1.0, 1.0, HALF - abs(at.x)) * smoothstep(-1.0, 0.8, from_edges);
}

vec3 shade_shaft(vec3 p, vec3 ray, vec3 hatch) {
    vec2 to_sides = (hatch.xz + sign(ray.xz) * HATCH - p.xz) / ray.xz;
    float depth = abs(ray.y) * min(to_sides.x, to_sides.y);
    float face = to_sides.x < to_sides.y ? 0.6 : 1.0;
    return face * LAMPLIGHT * (ray.y > 0.0 ? 0.2 + 2.0 * depth : 0.1 * exp(-5.0 * depth));
}

vec3 shade_outdoors(vec3 ray) {
    float bearing = atan(ray.x, ray.z), leaves = noise(vec2(bearing, ray.y) * 110.0);
    float roofs = 0.06 * hash(vec2(floor(bearing * 45.0), 1.0)) - 0.04;
    vec3 woods = vec3(0.14, 0.42, 0.08) * (0.5 + 0.5 * leaves + 0.4 * noise(ray.xy * 30.0));
    if (ray.y < 0.025 * leaves - 0.1) return woods;
    if (ray.y < roofs) return vec3(0.3, 0.45, 0.7) * (1.0 + 8.0 * roofs);
    vec3 sky = mix(vec3(1.6, 1.4, 1.0), vec3(0.2, 0.55, 1.6), smoothstep(-0.05, 0.07, ray.y));
    float cloud = noise(vec2(bearing * 5.0, ray.y * 18.0)) + 0.1 * leaves;
    return mix(sky, vec3(1.8), 0.8 * smoothstep(0.65, 1.1, cloud));
}

// Following a ray from room to room.

struct Hit {
    vec3 p;  // within its room
    vec3 normal;  // of the floor, ceiling or wall; zero on a thing
    ivec2 cell;
    float passed;  // how much light survives the doorways
    bool has_door, is_exit, is_jamb;
};

bool in_doorway(vec3 p, vec3 normal) {
    return abs(normal.z != 0.0 ? p.x : p.z) < DOOR.x && p.y < DOOR.y;
}

Hit follow(vec3 ray) {
    Hit hit = Hit(eye, vec3(0), ivec2(0), 1.0, false, false, false);
    vec3 from = eye;
    float entered = 0.0;
    for (int hop = 0; hop < 7; hop++) {
        int room = room_at(hit.cell);
        vec3 leaves = (vec3(sign(ray.x) * HALF, step(0.0, ray.y) * HEIGHT, HALF) - from) / ray;
        float t = min(leaves.x, min(leaves.y, leaves.z));
        float to_thing = meet_thing(from, ray, entered, t, room);
        hit.p = from + ray * min(t, to_thing);
        hit.normal = leaves.y == t ? vec3(0, 1, 0) : leaves.z == t ? vec3(0, 0, 1) : vec3(1, 0, 0);
        hit.normal *= -sign(ray) * step(t, to_thing);
        ivec2 onward = ivec2(-hit.normal.xz);
        if (onward == ivec2(0)) break;
        hit.has_door = has(room, onward.y != 0 ? AHEAD : onward.x > 0 ? RIGHT : LEFT);
        hit.is_exit = has(room_at(hit.cell + onward), OUTSIDE);
        if (!hit.has_door || !in_doorway(hit.p, hit.normal)) break;
        hit.is_jamb = !in_doorway(hit.p + ray * JAMB / -dot(ray, hit.normal), hit.normal);
        if (hit.is_jamb) break;
        hit.cell += onward;
        if (hit.is_exit) break;
        from.xz -= 2.0 * HALF * vec2(onward);
        entered = t;
        hit.passed *= 0.55;
    }
    return hit;
}

vec3 shade(Hit hit, vec3 ray) {
    int room = room_at(hit.cell);
    vec3 p = hit.p, normal = hit.normal;
    if (has(room, OUTSIDE)) return shade_outdoors(ray) / hit.passed;
    if (hit.is_jamb) return CONCRETE * (hit.is_exit ? vec3(1.1) : 0.22 * LAMPLIGHT);
    if (normal == vec3(0)) return shade_thing(p, ray, room);
    vec3 hatch = normal.y > 0.0 ? DOWN_HATCH : UP_HATCH;
    if (normal.y != 0.0 && has(room, normal.y > 0.0 ? DOWN : UP) && square((p - hatch).xz) < HATCH)
        return shade_shaft(p, ray, hatch);
    vec2 at = normal.y != 0.0 ? p.xz : vec2(normal.z != 0.0 ? p.x : p.z, p.y);
    float grime = 0.82 + 0.2 * noise(at * 0.8 + float(room & 255)) + 0.09 * noise(at * 12.0);
    if (normal.y < 0.0) return shade_ceiling(p, room, grime);
    bool is_signed = hit.cell == ivec2(0) && normal.z != 0.0;
    return light_at(p, normal) * (normal.y > 0.0 ? shade_floor(p, room, grime)
        : shade_wall(at, hit.has_door, hit.is_exit, is_signed, grime));
}

void main() {
    vec2 across = (share - 0.5) * vec2(2.0, -2.0);
    vec3 ray = normalize(vec3(across * slopes, 1.0));
    Hit hit = follow(ray);
    vec3 light = mix(GLOOM, shade(hit, ray), hit.passed) * (1.5 - 0.35 * dot(across, across));
    color = vec4(sqrt(1.0 - exp(-1.5 * light)), 1.0);
}
#endif
