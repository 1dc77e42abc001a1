// A slice as a lit surface. A vector volume is taken as a normal map with green up, and any other as heights.
uniform mat3 camera; // the light stands to the camera's left
uniform vec3 size;   // in voxels
uniform float repeats;
uniform bool normals;

float heightAt(vec2 position) {
    vec4 shown = shownAt(vec3(position, phase));
    return dot(shown.rgb, vec3(1.0 / 3.0)) * shown.a;
}

void main() {
    vec2 position = uv * repeats;
    vec4 shown = shownAt(vec3(position, phase));
    vec2 across = vec2(1.0 / size.x, 0.0), down = vec2(0.0, 1.0 / size.y);
    vec2 slope = 0.5 * size.xy *
                 vec2(heightAt(position - across) - heightAt(position + across), heightAt(position + down) - heightAt(position - down));
    vec3 normal = normals ? 2.0 * shown.rgb - 1.0 : vec3(0.05 * slope, 1.0);
    if (normals && shown.b == 0.0) // two channels
        normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    normal = normalize(normal + vec3(0.0, 0.0, 1e-4));

    vec3 light = normalize(vec3(-camera[2].x, camera[2].y, 0.25 + 0.5 * abs(camera[2].z)));
    vec3 surface = normals || single ? vec3(0.62, 0.65, 0.7) : mix(BACKDROP, shown.rgb, shown.a);
    float gloss = pow(max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 48.0);
    color = vec4(surface * (0.12 + max(dot(normal, light), 0.0)) + 0.3 * gloss, 1.0);
}
