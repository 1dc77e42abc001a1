// The shield on a plane, added to the backdrop. A test keeps this equal to examples/shield/shield.frag.
uniform float contrast;
uniform float repeats;

void main() {
    vec4 shown = shownAt(vec3(uv * repeats, phase));
    vec3 energy = clamp(0.5 + (shown.rgb - 0.5) * contrast, 0.0, 1.0);
    vec3 glow = tint * (0.08 + 1.3 * energy * energy) + 0.7 * pow(energy, vec3(6.0));
    color = vec4(grey ? BACKDROP + glow : mix(BACKDROP, energy, shown.a), 1.0);
}
