// Marches each ray through the box, front to back. What lies above the threshold is matter. It scatters the
// light of the sky, and that of a sun which the matter in between dims.
uniform mat3 camera; // right, up and back
uniform vec3 box;    // half of each side
uniform vec3 size;   // in voxels
uniform float pixel; // as a share of the canvas, which is square
uniform float threshold;
uniform float density;

const float DISTANCE = 3.2;
const float FOCAL_LENGTH = 1.72;

// y runs down and z away from the viewer, so the front face is the slice that the other views show.
vec4 shownInBox(vec3 point) {
    vec3 position = clamp(0.5 + 0.5 * point / box * vec3(1.0, -1.0, -1.0), 0.5 / size, 1.0 - 0.5 / size);
    return shownAt(position + vec3(0.0, 0.0, phase - 0.5 / size.z));
}

float strength(vec4 shown) {
    return solid > 0.0 ? max(shown.r, max(shown.g, shown.b)) : shown.a;
}

float matterOf(vec4 shown) {
    return smoothstep(threshold - 0.01, threshold + 0.12 * (1.0 - threshold), strength(shown));
}

// How much matter lies between a point and the light, in a few steps that grow longer.
float shadowAt(vec3 point, vec3 light) {
    float matter = 0.0, stride = 0.012;
    for (int i = 0; i < 5; i++, stride *= 1.8) {
        point += light * stride;
        matter += all(lessThan(abs(point), box)) ? stride * matterOf(shownInBox(point)) : 0.0;
    }
    return matter;
}

// How much of an edge of the box covers a point on its surface.
float edgeAt(vec3 point) {
    vec3 gap = box - abs(point);
    float middle = max(min(gap.x, gap.y), min(max(gap.x, gap.y), gap.z));
    return 1.0 - smoothstep(0.0, 1.6 * pixel * DISTANCE / FOCAL_LENGTH, middle);
}

void main() {
    vec2 screen = (uv - 0.5) * vec2(1.0, -1.0);
    vec3 eye = camera[2] * DISTANCE, ray = normalize(camera * vec3(screen, -FOCAL_LENGTH));
    vec3 toPlanes = abs(box / ray), toCenter = -eye / ray;
    vec3 entries = toCenter - toPlanes, exits = toCenter + toPlanes;
    float near = max(entries.x, max(entries.y, entries.z)), far = min(exits.x, min(exits.y, exits.z));
    color = vec4(BACKDROP, 1.0);
    if (near >= far)
        return;

    vec3 light = normalize(camera * vec3(-0.55, 0.75, 0.35));
    int steps = int(ceil((far - near) * 128.0));
    float stride = (far - near) / float(steps);
    // A different start for each pixel turns the steps' bands into fine grain.
    float start = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    vec3 gathered = vec3(0.0);
    float clear = 1.0;
    for (int i = 0; i < steps && clear > 0.02; i++) {
        float depth = (float(i) + start) * stride;
        vec3 point = eye + ray * (near + depth);
        vec4 shown = shownInBox(point);
        float matter = matterOf(shown), extinction = 2.0 + 400.0 * pow(density, 4.0);
        if (matter == 0.0)
            continue;
        float shadow = shadowAt(point, light) * min(extinction, 60.0), opacity = 1.0 - exp(-matter * stride * extinction);
        vec3 sun = vec3(1.0, 0.95, 0.86) * (0.55 * exp(-0.8 * shadow) + 0.25 * exp(-0.15 * shadow));
        vec3 sky = vec3(0.19, 0.23, 0.31) * (1.0 + 0.4 * point.y / box.y);
        gathered += clear * opacity * (single ? sun + sky : shown.rgb * (0.65 + 0.4 * sun));
        clear *= 1.0 - opacity;
    }
    const vec3 EDGE = vec3(0.45, 0.5, 0.58);
    gathered += clear * mix(BACKDROP, EDGE, 0.5 * edgeAt(eye + ray * far));
    color.rgb = mix(gathered, EDGE, 0.8 * edgeAt(eye + ray * near));
}
