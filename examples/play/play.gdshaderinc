// Plays noisebake's volumes and flipbooks. For Godot 4; docs/engines.md has the steps.
// `loops` is time / period, and v = 0 is the top of the picture.

// The GPU blends the slices, so this is all that a 3D texture needs.
vec4 nb_play_volume(sampler3D volume, vec2 uv, float loops) {
	return texture(volume, vec3(uv, loops + 0.5 / float(textureSize(volume, 0).z)));
}

// Where a place in a frame lies in its flipbook. It stays half a texel inside the padding.
vec2 nb_flipbook_uv(vec2 texels, vec2 grid, float padding, float frame, vec2 uv) {
	vec2 cell = texels / grid;
	vec2 inside = clamp(padding + uv * (cell - 2.0 * padding), vec2(0.5), cell - 0.5);
	float row = floor((frame + 0.5) / grid.x);
	return (vec2(frame - row * grid.x, row) * cell + inside) / texels;
}

// One frame, moved on by `since` frames.
vec4 nb_flipbook_frame(sampler2D colors, sampler2D motion, vec2 grid, float padding, float motion_scale, bvec2 tiles,
					   float frame, float since, vec2 uv) {
	vec2 stored = texture(motion, nb_flipbook_uv(vec2(textureSize(motion, 0)), grid, padding, frame, uv)).rg;
	vec2 moved = uv - since * motion_scale * (2.0 * stored - 1.0) * vec2(1.0, -1.0);
	moved = mix(moved, fract(moved), tiles);
	return texture(colors, nb_flipbook_uv(vec2(textureSize(colors, 0)), grid, padding, frame, moved));
}

// `motion` has 8 or 16 bits with green up, and the grid and padding of `colors`. `motion_scale` comes from
// `noisebake info`; 0 gives a cross-fade. `tiles` says on which axes the frames wrap. Premultiply a colour.
vec4 nb_play_flipbook(sampler2D colors, sampler2D motion, vec2 grid, float padding, float motion_scale, bvec2 tiles,
					  vec2 uv, float loops) {
	float count = grid.x * grid.y;
	float first = min(floor(fract(loops) * count), count - 1.0);
	float second = first + 1.5 < count ? first + 1.0 : 0.0;
	float share = fract(loops) * count - first;
	return mix(nb_flipbook_frame(colors, motion, grid, padding, motion_scale, tiles, first, share, uv),
			   nb_flipbook_frame(colors, motion, grid, padding, motion_scale, tiles, second, share - 1.0, uv), share);
}
