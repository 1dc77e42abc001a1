#include "preset/keys.h"

#include "base/checked.h"
#include "preset/param_info.h"
#include "volume/options.h"

#include <math.h>
#include <string.h>

// clang-format off
#define ANY_NUMBER {-INFINITY, INFINITY, false}
#define POSITIVE {0, INFINITY, true}
#define NOT_NEGATIVE {0, INFINITY, false}
#define FROM_TO(least, most) {least, most, false}
// clang-format on
#define FIELD(member) offsetof(nb_field, member)
#define RECIPE(member) offsetof(nb_recipe, member)
#define OUTPUT(member) offsetof(nb_output_options, member)

static const nb_choice channel_names[] = {
    {"r", 0, "the first channel"},
    {"g", 1, "the second channel"},
    {"b", 2, "the third channel"},
    {"a", 3, "the fourth channel"},
    {0},
};

/* Where a name has several rows for fields, the first accepts the most: it serves a field whose kind is unknown. */
const nb_key nb_keys[] = {
    {"$schema", NB_IN_ANY, NB_VALUE_IGNORED, .description = "The schema that an editor checks this file with."},
    {"comment", NB_IN_ANY, NB_VALUE_IGNORED, .description = "A note for people. It changes nothing."},

    {"version", NB_IN_VOLUME, NB_VALUE_VERSION, 0, FROM_TO(1, INFINITY), .fallback = "1",
     .description = "The version of the preset language."},
    {"size", NB_IN_VOLUME, NB_VALUE_SIZE, RECIPE(info.size), FROM_TO(1, NB_MAX_SIDE), .fallback = "64",
     .description = "Voxels on each side: one number, or [width, height, depth]. In an animated effect z is time."},
    {"tile", NB_IN_VOLUME, NB_VALUE_TILE, RECIPE(info.tile), .fallback = "true",
     .description = "The axes that wrap without a seam: true, false, or letters such as \"xy\"."},
    {"format", NB_IN_VOLUME, NB_VALUE_FORMAT, RECIPE(info.format), .choices = nb_voxel_formats,
     .description = "How voxels are stored. By default r8, rg8 or rgba8, by the number of channels."},
    {"content", NB_IN_VOLUME, NB_VALUE_CHOICE, RECIPE(info.content), .choices = nb_contents,
     .description = "What the numbers mean. By default it follows from `colors` or `vector`, and else is data."},
    {"channels", NB_IN_CHANNELS, NB_VALUE_CHANNELS, 0, ANY_NUMBER,
     .description = "One to four fields, for R, G, B and A."},
    {"colors", NB_IN_VOLUME, NB_VALUE_COLORS, 0, FROM_TO(0, 1),
     .description = "A ramp that turns the field into RGBA: stops of [position, \"#rrggbb\" or \"#rrggbbaa\"]."},
    {"vector", NB_IN_VOLUME, NB_VALUE_CHOICE, RECIPE(vector), .choices = nb_vector_kinds,
     .description = "Makes RGB from the field's derivatives."},
    {"strength", NB_IN_VOLUME, NB_VALUE_NUMBER, RECIPE(strength), NOT_NEGATIVE, .fallback = "0.05",
     .description = "How steep a normal map is: the height of the value 1, in widths."},
    {"green", NB_IN_VOLUME, NB_VALUE_CHOICE, RECIPE(green), .choices = nb_greens, .fallback = "\"up\"",
     .description = "Where the green channel of a normal map points."},
    {"outputs", NB_IN_VOLUME, NB_VALUE_OUTPUTS,
     .description = "The files to write, under --out-dir. By default NAME.ktx2 and NAME.png."},
    {"fields", NB_IN_VOLUME, NB_VALUE_FIELDS, 0, ANY_NUMBER,
     .description = "Gives fields names, so that `use` can put each in several places."},

    {"noise", NB_IN_ANY_NOISE, NB_VALUE_CHOICE, FIELD(noise.type), .choices = nb_noise_types,
     .description = "Makes this field a noise of this type."},
    {"blend", NB_IN_BLEND, NB_VALUE_CHOICE, FIELD(blend.mode), .choices = nb_blend_modes,
     .description = "Makes this field a blend of `top` over `base`, in this mode."},
    {"shape", NB_IN_SHAPE, NB_VALUE_CHOICE, FIELD(shape.kind), .choices = nb_shape_kinds,
     .description = "Makes this field a mask of this shape."},
    {"file", NB_IN_FILE, NB_VALUE_INPUT_PATH,
     .description = "Makes this field a channel of a volume file. The path is relative to this preset."},
    {"use", NB_IN_USE, NB_VALUE_NAME,
     .description = "Makes this field the result of one that `fields` names, with this object's adjustments on top."},
    {"preset", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_INPUT_PATH,
     .description = "Pastes in another preset. Keys beside this one replace that preset's, and null removes one."},
    {"params", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_PARAMS,
     .description =
         "At the top level: named values, for \"$name\". Beside `preset`: new values for that preset's params."},
    {"set", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_SET,
     .description = "Beside `preset`: changes keys deep inside it, as --set does, such as {\"top.octaves\": 2}."},

    {"channel", NB_IN_FILE, NB_VALUE_CHOICE, FIELD(file.channel), .choices = channel_names, .fallback = "\"r\"",
     .description = "The channel of the file to read."},
    {"scale", NB_IN_FILE, NB_VALUE_SCALE, FIELD(file.scale), POSITIVE, .fallback = "1",
     .description =
         "Output voxels for each voxel of the file: one number or three. \"fit\" stretches it to the output."},
    {"input", NB_IN_FILE, NB_VALUE_INPUT, .description = "What a raw file or another tool's PNG sheet holds."},

    {"frequency", NB_IN_NOISE, NB_VALUE_NUMBER, FIELD(noise.frequency), POSITIVE, .fallback = "4",
     .description = "Lattice cells across the volume in the first octave. More gives smaller features."},
    {"scale", NB_IN_NOISE, NB_VALUE_TRIPLE, FIELD(noise.scale), POSITIVE, .fallback = "1",
     .description = "Stretches the noise: one number, or [x, y, z]. An axis has frequency / scale cells."},
    {"amplitude", NB_IN_NOISE, NB_VALUE_NUMBER, FIELD(noise.amplitude), NOT_NEGATIVE, .fallback = "1",
     .description = "The contrast of the first octave. It has no effect under `renormalize`."},
    {"octaves", NB_IN_NOISE, NB_VALUE_OCTAVES, 0, FROM_TO(1, NB_MAX_OCTAVES), .fallback = "1",
     .description = "Layers of ever finer detail: a count, or a list of {\"frequency\": f, \"amplitude\": a}."},
    {"lacunarity", NB_IN_NOISE, NB_VALUE_NUMBER, FIELD(noise.lacunarity), POSITIVE, .fallback = "2",
     .description = "Each further octave multiplies the frequency by this."},
    {"gain", NB_IN_NOISE, NB_VALUE_NUMBER, FIELD(noise.gain), NOT_NEGATIVE, .fallback = "0.5",
     .description = "Each further octave multiplies the amplitude by this. More is rougher."},
    {"fold", NB_IN_NOISE, NB_VALUE_CHOICE, FIELD(noise.fold), .choices = nb_noise_folds, .fallback = "\"none\"",
     .description = "Folds each octave at zero, for billows or ridges."},
    {"even-contrast", NB_IN_NOISE, NB_VALUE_BOOLEAN, FIELD(noise.even_contrast), .fallback = "false",
     .description = "Keeps the contrast even from slice to slice, so that an animation along z does not pulse."},
    {"feature", NB_IN_WORLEY, NB_VALUE_CHOICE, FIELD(noise.feature), .choices = nb_worley_features,
     .fallback = "\"f1\"", .description = "What Worley noise measures."},
    {"jitter", NB_IN_WORLEY, NB_VALUE_NUMBER, FIELD(noise.jitter), FROM_TO(0, 1), .fallback = "1",
     .description = "How far each Worley point strays from the centre of its cell."},
    {"metric", NB_IN_WORLEY, NB_VALUE_CHOICE, FIELD(noise.metric), .choices = nb_worley_metrics,
     .fallback = "\"euclidean\"", .description = "How Worley noise measures a distance."},
    {"lattice", NB_IN_WORLEY, NB_VALUE_CHOICE, FIELD(noise.lattice), .choices = nb_worley_lattices,
     .fallback = "\"cubic\"", .description = "How the cells of Worley noise are laid out."},
    {"axes", NB_IN_ANY_NOISE, NB_VALUE_AXES, FIELD(noise.axes), .fallback = "\"xyz\"",
     .description = "The axes along which the noise varies. \"xy\" gives the same in every slice."},

    {"base", NB_IN_BLEND, NB_VALUE_FIELD, FIELD(blend.base), ANY_NUMBER, .required = true,
     .description = "The lower layer: a field."},
    {"top", NB_IN_BLEND, NB_VALUE_FIELD, FIELD(blend.top), ANY_NUMBER, .required = true,
     .description = "The upper layer: a field."},
    {"opacity", NB_IN_BLEND, NB_VALUE_FIELD, FIELD(blend.opacity), FROM_TO(0, 1),
     .description = "How much of the blend shows over `base`: 0 to 1, or a field. By default 0.5 for normal, else 1."},

    {"center", NB_IN_SOLID, NB_VALUE_TRIPLE, FIELD(shape.center), ANY_NUMBER, .fallback = "0.5",
     .description = "Where the shape is 1: one number, or [x, y, z]. 0 is the first voxel and 1 the last."},
    {"radius", NB_IN_SOLID, NB_VALUE_TRIPLE, FIELD(shape.radius), POSITIVE, .fallback = "0.5",
     .description = "The distance from the centre at which the shape reaches 0: one number, or [x, y, z]."},
    {"axes", NB_IN_SOLID, NB_VALUE_AXES, FIELD(shape.axes), .fallback = "\"xyz\"",
     .description = "The axes along which the shape fades. \"xy\" gives the same in every slice."},
    {"axes", NB_IN_RAMP, NB_VALUE_AXIS, FIELD(shape.axes), .fallback = "\"y\"",
     .description = "The axis along which the ramp rises from 0 to 1."},

    {"seed", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_WHOLE, FIELD(seed), FROM_TO(0, UINT32_MAX), .fallback = "0",
     .description = "Rerolls every noise at and under this object."},
    {"tile", NB_IN_FIELD, NB_VALUE_TILE, FIELD(tile),
     .description = "The axes on which this field and all under it wrap. By default those of the field above."},
    {"offset", NB_IN_FIELD, NB_VALUE_TRIPLE, FIELD(offset), FROM_TO(-NB_MAX_MOVE, NB_MAX_MOVE), .fallback = "[0, 0, 0]",
     .description = "Moves the picture towards higher coordinates: [x, y, z] in widths."},
    {"scroll", NB_IN_FIELD, NB_VALUE_PAIR, FIELD(scroll), FROM_TO(-NB_MAX_MOVE, NB_MAX_MOVE), .fallback = "[0, 0]",
     .description = "Moves the picture as time passes: [x, y] in widths per loop. [0, -1] rises. Whole numbers loop."},
    {"warp", NB_IN_FIELD, NB_VALUE_WARP, .description = "Displaces this field by another."},
    {"polar", NB_IN_FIELD, NB_VALUE_BOOLEAN, FIELD(polar), .fallback = "false",
     .description = "Wraps each slice round its centre: x becomes the angle, and y the distance."},
    {"renormalize", NB_IN_FIELD, NB_VALUE_BOOLEAN, FIELD(renormalize), .fallback = "false",
     .description = "Stretches the values so that the whole volume spans exactly 0 to 1."},
    {"equalize", NB_IN_FIELD, NB_VALUE_BOOLEAN, FIELD(equalize), .fallback = "false",
     .description = "Flattens the histogram, so that a threshold t removes the share t."},
    {"invert", NB_IN_FIELD, NB_VALUE_BOOLEAN, FIELD(invert), .fallback = "false", .description = "Gives 1 - v."},
    {"levels", NB_IN_FIELD, NB_VALUE_LEVELS, FIELD(levels), ANY_NUMBER, .fallback = "[0, 1]",
     .description = "[black, white]: maps these two to 0 and 1, and clamps. Each is a number or a field."},
    {"power", NB_IN_FIELD, NB_VALUE_NUMBER, FIELD(power), POSITIVE, .fallback = "1",
     .description = "Raises the value to this power. Above 1 darkens, below 1 brightens."},
    {"curve", NB_IN_FIELD, NB_VALUE_CURVE, 0, FROM_TO(0, 1),
     .description = "Reshapes the values with a smooth curve through points [in, out], whose `in` rises."},
    {"wave", NB_IN_FIELD, NB_VALUE_WAVE, .description = "Turns the values into waves, which can travel with time."},
    {"range", NB_IN_FIELD, NB_VALUE_PAIR, FIELD(range), ANY_NUMBER, .fallback = "[0, 1]",
     .description = "[low, high]: maps 0 and 1 to these. Float formats keep values outside 0 to 1."},

    {"by", NB_IN_WARP, NB_VALUE_FIELD, FIELD(warp_by), ANY_NUMBER, .required = true,
     .description = "The field that displaces. Three differently seeded copies of it move x, y and z."},
    {"amount", NB_IN_WARP, NB_VALUE_TRIPLE, FIELD(warp_amount), ANY_NUMBER, .required = true,
     .description = "The largest displacement, in volume widths: one number, or [x, y, z]."},

    {"form", NB_IN_WAVE, NB_VALUE_CHOICE, offsetof(nb_wave_def, form), .choices = nb_wave_forms, .fallback = "\"sine\"",
     .description = "The shape of one wave."},
    {"count", NB_IN_WAVE, NB_VALUE_NUMBER, offsetof(nb_wave_def, count), FROM_TO(-NB_MAX_WAVES, NB_MAX_WAVES),
     .fallback = "1", .description = "How many waves lie between the values 0 and 1."},
    {"cycles", NB_IN_WAVE, NB_VALUE_NUMBER, offsetof(nb_wave_def, cycles), FROM_TO(-NB_MAX_WAVES, NB_MAX_WAVES),
     .fallback = "0",
     .description = "How many waves pass a voxel in one loop, towards higher values. Whole numbers loop."},

    {"frequency", NB_IN_OCTAVE, NB_VALUE_NUMBER, offsetof(nb_octave, frequency), POSITIVE, .required = true,
     .description = "Lattice cells across the volume in this octave."},
    {"amplitude", NB_IN_OCTAVE, NB_VALUE_NUMBER, offsetof(nb_octave, amplitude), NOT_NEGATIVE, .fallback = "1",
     .description = "The weight of this octave."},

    {"size", NB_IN_INPUT, NB_VALUE_SIZE, offsetof(nb_input_hint, size), FROM_TO(1, NB_MAX_SIDE),
     .description = "The size of the volume in the file: one number, or [width, height, depth]."},
    {"format", NB_IN_INPUT, NB_VALUE_FORMAT, offsetof(nb_input_hint, format), .choices = nb_voxel_formats,
     .description = "The format of the voxels in the file."},
    {"offset", NB_IN_INPUT, NB_VALUE_WHOLE, offsetof(nb_input_hint, offset), FROM_TO(0, UINT32_MAX), .fallback = "0",
     .description = "The number of bytes before the voxels in a file of bare voxels."},

    {"value", NB_IN_PARAM, NB_VALUE_PARAM, 0, ANY_NUMBER, .required = true,
     .description = "What \"$name\" stands for: a number, true or false, a colour, a name or a list of numbers."},
    {"min", NB_IN_PARAM, NB_VALUE_NUMBER, offsetof(nb_param_info, min), ANY_NUMBER,
     .description = "Where the param's slider starts. It does not limit the value."},
    {"max", NB_IN_PARAM, NB_VALUE_NUMBER, offsetof(nb_param_info, max), ANY_NUMBER,
     .description = "Where the param's slider ends. It does not limit the value."},

    {"path", NB_IN_OUTPUT, NB_VALUE_OUTPUT_PATH, .required = true,
     .description = "The file to write, under --out-dir. Its extension picks the container."},
    {"format", NB_IN_OUTPUT, NB_VALUE_OUTPUT_FORMAT, 0, .choices = nb_output_formats, .option = NB_OPTION_FORMAT,
     .description = "How this file stores voxels. By default the preset's format."},
    {"as", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(as), .choices = nb_texture_kinds, .option = NB_OPTION_AS,
     .fallback = "\"3d\"",
     .description = "The kind of texture that an engine makes of this file. A depth of 1 gives 2d."},
    {"premultiply", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(premultiply), .option = NB_OPTION_PREMULTIPLY,
     .fallback = "false", .description = "Multiplies the colour by alpha, before mips are made."},
    {"mips", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(mips), .option = NB_OPTION_MIPS, .fallback = "false",
     .description = "Adds a full chain of mip levels."},
    {"compress", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(compress), .choices = nb_compressions,
     .option = NB_OPTION_COMPRESS, .fallback = "\"none\"", .description = "Compresses a KTX2 file, without loss."},
    {"srgb", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(srgb), .option = NB_OPTION_SRGB, .fallback = "false",
     .description = "Whether this file holds a colour or data. A volume whose content is color has it on."},
    {"flip-y", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(flip_y), .option = NB_OPTION_FLIP_Y, .fallback = "false",
     .description = "Reverses the rows, and negates a vector's y. An .asset has it on."},
    {"layout", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(layout), .choices = nb_layouts, .option = NB_OPTION_LAYOUT,
     .description = "How a PNG or a flipbook holds the slices. A flipbook or a very wide PNG defaults to a grid."},
    {"columns", NB_IN_OUTPUT, NB_VALUE_WHOLE, OUTPUT(columns), FROM_TO(1, NB_MAX_SIDE), .option = NB_OPTION_COLUMNS,
     .description = "Slices in each row of a grid. It must divide the depth. By default the squarest."},
    {"sidecar", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(sidecar), .choices = nb_sidecars, .option = NB_OPTION_SIDECAR,
     .fallback = "\"none\"", .description = "Also writes the file that makes an engine import this as `as` says."},
    {0},
};

static const nb_choice special_noises[] = {
    {"worley", NB_IN_WORLEY, NULL}, {"white", NB_IN_DITHER, NULL}, {"blue", NB_IN_DITHER, NULL}, {0}};
static const nb_choice special_shapes[] = {{"ramp", NB_IN_RAMP, NULL}, {0}};

const nb_kind nb_kinds[] = {
    {"noise", NB_IN_ANY_NOISE, NB_FIELD_NOISE, special_noises, NB_IN_LATTICE},
    {"blend", NB_IN_BLEND, NB_FIELD_BLEND, NULL, 0},
    {"shape", NB_IN_SHAPE, NB_FIELD_SHAPE, special_shapes, NB_IN_SOLID},
    {"file", NB_IN_FILE, NB_FIELD_FILE, NULL, 0},
    {"use", NB_IN_USE, NB_FIELD_USE, NULL, 0},
    {"channels", NB_IN_CHANNELS, NB_FIELD_CONSTANT, NULL, 0},
    {0},
};

const nb_conflict nb_conflicts[] = {
    {"octaves", "frequency", true, false, "a list of octaves gives each its frequency; \"scale\" changes them all"},
    {"octaves", "amplitude", true, false, "a list of octaves gives each its amplitude"},
    {"octaves", "lacunarity", true, false, "a list of octaves gives each its frequency"},
    {"octaves", "gain", true, false, "a list of octaves gives each its amplitude"},
    {"colors", "vector", false, true, "each of the two turns the field into several channels"},
    {"channels", "colors", false, false, "a ramp takes a single field"},
    {"channels", "vector", false, false, "a vector is made from a single field"},
    {0},
};

static const struct {
    const char *typed, *name;
} spellings[] = {{"renormalise", "renormalize"}, {"equalise", "equalize"}, {"colours", "colors"}};

const nb_key *nb_key_in(const char *name, unsigned owners) {
    for (const nb_key *key = nb_keys; key->name; key++)
        if (key->owners & owners && strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const nb_key *nb_key_find(const char *typed) {
    /* A file may hold 200,000 keys, so the first letter rules out most rows. */
    typed += strspn(typed, " _-");
    for (const nb_key *key = nb_keys; key->name; key++)
        if (*key->name == (*typed | 0x20) && nb_names_equal(key->name, typed))
            return key;
    for (size_t i = 0; i < NB_COUNT(spellings); i++)
        if (nb_names_equal(spellings[i].typed, typed))
            return nb_key_in(spellings[i].name, NB_IN_ANY);
    return NULL;
}

bool nb_key_takes_object(const nb_key *key) {
    nb_value_type type = key->type;
    return type == NB_VALUE_FIELD || type == NB_VALUE_WARP || type == NB_VALUE_WAVE || type == NB_VALUE_INPUT ||
           type == NB_VALUE_PARAMS || type == NB_VALUE_FIELDS || type == NB_VALUE_SET;
}

bool nb_key_is_inherited(const char *name, bool top_level) {
    if (strcmp(name, "params") == 0 || strcmp(name, "set") == 0)
        return false;
    return top_level ? strcmp(name, "outputs") != 0 : !nb_key_in(name, NB_IN_VOLUME);
}

const nb_kind *nb_kind_named(const char *name) {
    for (const nb_kind *kind = nb_kinds; name && kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

const char *nb_owners_phrase(unsigned owners) {
    static const struct {
        unsigned owners;
        const char *phrase;
    } phrases[] = {
        {NB_IN_VOLUME, "the top level of a preset"},
        {NB_IN_LATTICE, "value, simplex or Perlin noise"},
        {NB_IN_WORLEY, "Worley noise"},
        {NB_IN_DITHER, "white or blue noise"},
        {NB_IN_NOISE, "value, simplex, Perlin or Worley noise"},
        {NB_IN_ANY_NOISE, "a noise"},
        {NB_IN_BLEND, "a blend"},
        {NB_IN_SOLID, "a sphere or a box"},
        {NB_IN_RAMP, "a ramp"},
        {NB_IN_SHAPE, "a shape"},
        {NB_IN_FILE, "a file field"},
        {NB_IN_NOISE | NB_IN_FILE, "a noise on a lattice or a file field"},
        {NB_IN_ANY_NOISE | NB_IN_SHAPE, "a noise or a shape"},
        {NB_IN_CHANNELS, "a preset with channels"},
        {NB_IN_USE, "a use of a named field"},
        {NB_IN_PARAM, "a param"},
        {NB_IN_WARP, "a warp"},
        {NB_IN_WAVE, "a wave"},
        {NB_IN_OCTAVE, "an octave"},
        {NB_IN_INPUT, "a file's input"},
        {NB_IN_OUTPUT, "an output"},
    };
    for (size_t i = 0; i < NB_COUNT(phrases); i++)
        if ((owners & ~phrases[i].owners) == 0)
            return phrases[i].phrase;
    return "a field";
}
