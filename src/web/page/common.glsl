#version 300 es
// The start of every fragment shader.
precision highp float;
precision highp sampler3D;

uniform sampler3D voxels;
uniform mat4 mixer;  // from stored channels to shown ones
uniform float solid; // 1 unless a channel serves as opacity
uniform bool single; // one channel is shown
uniform bool grey;   // and it is the only one, so the tint applies
uniform float phase; // how far the loop has played, 0 to 1
uniform vec3 tint;
uniform float contrast;

in vec2 uv;
out vec4 color;

const vec3 BACKDROP = vec3(8.0, 9.0, 12.0) / 255.0;

vec4 shownAt(vec3 position) {
    return mixer * textureLod(voxels, fract(position), 0.0) + vec4(0.0, 0.0, 0.0, solid);
}

vec3 energyOf(vec4 shown) {
    return clamp(0.5 + (shown.rgb - 0.5) * contrast, 0.0, 1.0);
}

// A faint body, the tint where there is energy, and white at the peaks.
vec3 glowOf(vec3 energy) {
    return tint * (0.08 + 1.3 * energy * energy) + 0.7 * pow(energy, vec3(6.0));
}
