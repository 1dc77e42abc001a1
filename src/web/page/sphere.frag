// The shield on a sphere. A grey volume glows, brighter at the rim, and the far side shows through. Colours are a surface.
uniform mat3 camera; // right, up and back
uniform vec3 size;   // in voxels
uniform float pixel; // as a share of the canvas, which is square
uniform bool equirect;

const float RADIUS = 0.43;
const float TURN = 6.2831853;
const float REPEATS = 3.0; // round the equator

// Mercator's projection keeps features round. It shrinks them towards the poles, so a flat cap takes over there.
vec4 shownOnSphere(vec3 normal) {
    vec3 point = camera * normal;
    if (equirect)
        return shownAt(vec3(0.5 + atan(point.x, point.z) / TURN, clamp(2.0 * acos(point.y) / TURN, 0.5 / size.y, 1.0 - 0.5 / size.y), phase));
    vec2 around = vec2(atan(point.x, point.z), -atanh(clamp(point.y, -0.999, 0.999))) * REPEATS / TURN;
    vec2 aspect = vec2(1.0, size.x / size.y);
    vec4 belt = shownAt(vec3(around * aspect + 0.5, phase)), cap = shownAt(vec3(0.7 * point.xz * aspect + 0.5, phase));
    return mix(belt, cap, smoothstep(0.84, 0.9, abs(point.y)));
}

void main() {
    vec2 screen = (uv - 0.5) * vec2(1.0, -1.0) / RADIUS;
    float away = length(screen);
    vec3 normal = vec3(screen / max(away, 1.0), sqrt(max(1.0 - away * away, 0.0)));
    vec4 near = shownOnSphere(normal), far = shownOnSphere(normal * vec3(1.0, 1.0, -1.0));
    vec3 inside, outside = BACKDROP;
    if (equirect && !grey) {
        inside = mix(BACKDROP, near.rgb, near.a);
    } else if (grey) {
        float rim = pow(1.0 - normal.z, 3.0);
        inside = BACKDROP + glowOf(energyOf(near)) * (0.8 + 0.5 * rim) + 0.14 * glowOf(energyOf(far)) * tint + 0.7 * rim * tint;
        outside += 0.4 * tint * exp(-22.0 * (away - 1.0)) * (1.0 - smoothstep(1.0, 0.5 / RADIUS, away));
    } else {
        float light = 0.35 + 0.75 * max(dot(normal, normalize(vec3(-0.45, 0.55, 0.7))), 0.0);
        inside = mix(mix(2.0 * BACKDROP, 0.3 * energyOf(far), far.a), light * energyOf(near), near.a);
    }
    color = vec4(mix(inside, outside, smoothstep(1.0 - 1.5 * pixel / RADIUS, 1.0, away)), 1.0);
}
