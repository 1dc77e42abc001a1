// An energy shield from a noisebake volume, for Godot 4: x and y lie on the surface, and z is time.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never, cull_disabled;

uniform sampler3D volume : filter_linear, repeat_enable;
// TIME starts again every 3600 seconds by default. A period that divides 3600 hides that.
uniform float period : hint_range(0.5, 20.0) = 4.0;
uniform vec3 tint : source_color = vec3(0.23, 0.65, 1.0);
uniform float contrast : hint_range(0.0, 4.0) = 1.0;

void fragment() {
	float value = texture(volume, vec3(UV, fract(TIME / period))).r;
	float energy = clamp(0.5 + (value - 0.5) * contrast, 0.0, 1.0);
	// A faint body, the tint where there is energy, and white at the peaks. The curve is the preview page's,
	// which works on screen colours. The Forward+ and Mobile renderers work in linear light, hence the powers.
	vec3 glow = pow(tint, vec3(1.0 / 2.2)) * (0.08 + 1.3 * energy * energy) + 0.7 * pow(energy, 6.0);
	ALBEDO = pow(glow, vec3(2.2));
}
