#include "preset/keys.h"

#include "ops/operations.h"
#include "preset/param_info.h"
#include "volume/options.h"

#include <string.h>

#define OUTPUT(member) offsetof(nb_output_options, member)

const nb_key nb_volume_keys[] = {
    {"$schema", NB_IN_ANY, NB_VALUE_IGNORED, 0, "Schema",
     .help = "The schema that a text editor checks this file with."},
    {"comment", NB_IN_ANY, NB_VALUE_IGNORED, 0, "Comment", .help = "A note for people. It changes nothing."},
    {"version", NB_IN_VOLUME, NB_VALUE_VERSION, 0, "Version",
     "The version of the preset language. Leaving it out will always mean 1.", .fallback = "1",
     .range = NB_FROM_TO(1, INFINITY)},
    {"size", NB_IN_VOLUME, NB_VALUE_SIZE, offsetof(nb_volume_spec, size), "Size",
     "The voxels on each side. In an effect, the depth is the number of frames.", .fallback = "64",
     .range = NB_FROM_TO(1, NB_MAX_SIDE), .slider = NB_LOGARITHMIC(8, 512), .items = "width, height, depth"},
    {"tile", NB_IN_VOLUME, NB_VALUE_TILE, offsetof(nb_volume_spec, tile), "Tile",
     "The axes that wrap without a seam. On z, that makes it loop.", .fallback = "true"},
    {"format", NB_IN_VOLUME, NB_VALUE_FORMAT, offsetof(nb_volume_spec, format), "Format",
     "How a voxel is stored. The default has 8 bits, and as few channels as will do.", .example = "\"rgba16f\"",
     .choices = nb_voxel_formats},
    {"content", NB_IN_VOLUME, NB_VALUE_CHOICE, offsetof(nb_volume_spec, content), "Content",
     "What the numbers mean. It follows from `colors` or `vector`, and is else data.", .choices = nb_contents},
    {"alpha", NB_IN_VOLUME, NB_VALUE_FIELD, NB_ALPHA_OPERAND, "Alpha",
     "Multiplies a ramp's alpha, or fills a vector's. In it, v is the preset's own field.", .example = "\"v\"",
     .range = NB_FROM_TO(0, 1), .needs = "colors|vector"},
    {"outputs", NB_IN_VOLUME, NB_VALUE_OUTPUTS, 0, "Outputs",
     "The files to write. By default they are NAME.ktx2 and NAME.png.", .inner = NB_IN_OUTPUT},
    {"fields", NB_IN_VOLUME, NB_VALUE_FIELDS, 0, "Fields",
     .help = "Gives fields names, so that each can be used in several places."},
    {0},
};

const nb_key nb_field_keys[] = {
    {"preset", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_INPUT_PATH, 0, "Preset",
     .help = "Pastes in another preset. Keys beside this one replace that preset's, and null removes one."},
    {"params", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_PARAMS, 0, "Params",
     .help = "At the top level, named values for \"$name\". Beside `preset`, new values for that preset's params."},
    {"set", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_SET, 0, "Set",
     .help = "Beside `preset`, changes keys deep inside it, such as {\"top.octaves\": 2}."},
    {"name", NB_ADJUSTS | NB_IN_CHANNELS, NB_VALUE_TEXT, 0, "Name", "What the editor and the messages call it.",
     .example = "\"glow\""},
    {"seed", NB_IN_FIELD | NB_IN_CHANNELS, NB_VALUE_WHOLE, offsetof(nb_field, seed), "Seed",
     "Picks another pattern for every noise in it.", .fallback = "0", .example = "7",
     .range = NB_FROM_TO(0, UINT32_MAX)},
    {"tile", NB_IN_FIELD, NB_VALUE_TILE, offsetof(nb_field, tile), "Tile",
     "The axes on which this field and all in it wrap. By default, those of the field around it.", .example = "true"},
    {"steps", NB_IN_FIELD, NB_VALUE_STEPS, 0, "Steps",
     "Adjustments and layers that apply after the field's own, from first to last.", .example = "[{\"invert\": true}]",
     .inner = NB_IN_ANY_STEP},
    {"enabled", NB_IN_ANY_STEP, NB_VALUE_BOOLEAN, offsetof(nb_field, is_enabled), "Enabled", "False skips the step.",
     .fallback = "true"},
    {0},
};

const nb_key nb_input_keys[] = {
    {"size", NB_IN_INPUT, NB_VALUE_SIZE, offsetof(nb_input_hint, size), "Size", "The size of the volume in the file.",
     .example = "64", .range = NB_FROM_TO(1, NB_MAX_SIDE), .slider = NB_LOGARITHMIC(8, 512),
     .items = "width, height, depth"},
    {"format", NB_IN_INPUT, NB_VALUE_FORMAT, offsetof(nb_input_hint, format), "Format",
     "The format of the voxels in the file.", .choices = nb_input_formats},
    {"grid", NB_IN_INPUT, NB_VALUE_GRID, offsetof(nb_input_hint, grid), "Grid", "The columns and rows of a sheet.",
     .example = "[4, 4]", .range = NB_FROM_TO(1, NB_MAX_SIDE), .slider = NB_WHOLE_STEPS(1, 16),
     .items = "columns, rows", .least_items = 2, .most_items = 2},
    {"offset", NB_IN_INPUT, NB_VALUE_WHOLE, offsetof(nb_input_hint, offset), "Offset", "The bytes before bare voxels.",
     .fallback = "0", .range = NB_FROM_TO(0, UINT32_MAX), .slider = NB_WHOLE_STEPS(0, 256)},
    {0},
};

const nb_key nb_param_keys[] = {
    {"value", NB_IN_PARAM, NB_VALUE_PARAM, 0, "Value",
     "What \"$name\" stands for: a number, true or false, a colour, a name or a list of numbers.", .required = true},
    {"min", NB_IN_PARAM, NB_VALUE_NUMBER, offsetof(nb_param_info, min), "Min",
     .help = "Where the param's slider starts. It does not limit the value."},
    {"max", NB_IN_PARAM, NB_VALUE_NUMBER, offsetof(nb_param_info, max), "Max",
     .help = "Where the param's slider ends. It does not limit the value."},
    {0},
};

const nb_key nb_output_keys[] = {
    {"path", NB_IN_OUTPUT, NB_VALUE_OUTPUT_PATH, 0, "Path", "The file to write. Its extension picks the container.",
     .required = true},
    {"format", NB_IN_OUTPUT, NB_VALUE_OUTPUT_FORMAT, 0, "Format",
     "How this file stores voxels. By default, as the preset does.", .choices = nb_output_formats,
     .option = NB_OPTION_FORMAT},
    {"as", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(as), "As",
     "The kind of texture that an engine makes of it. A depth of 1 gives 2d.", .fallback = "3d",
     .choices = nb_texture_kinds, .option = NB_OPTION_AS},
    {"premultiply", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(premultiply), "Premultiply",
     "Multiplies the colour by alpha, before mips are made.", .fallback = "false", .option = NB_OPTION_PREMULTIPLY},
    {"mips", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(mips), "Mips", "Adds a full chain of mip levels.",
     .fallback = "false", .option = NB_OPTION_MIPS},
    {"compress", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(compress), "Compress", "Compresses a KTX2 file, without loss.",
     .fallback = "none", .choices = nb_compressions, .option = NB_OPTION_COMPRESS},
    {"srgb", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(srgb), "sRGB",
     "Whether this file holds a colour or data. A colour has it on.", .fallback = "false", .option = NB_OPTION_SRGB},
    {"flip-y", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(flip_y), "Flip y",
     "Reverses the rows, and negates a vector's y. An .asset has it on.", .fallback = "false",
     .option = NB_OPTION_FLIP_Y},
    {"layout", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(layout), "Layout",
     "How a PNG or a flipbook holds the slices. A flipbook or a very wide PNG is a grid.", .choices = nb_layouts,
     .option = NB_OPTION_LAYOUT},
    {"columns", NB_IN_OUTPUT, NB_VALUE_WHOLE, OUTPUT(columns), "Columns",
     "The slices in each row of a grid. It must divide the depth. By default, the squarest.",
     .range = NB_FROM_TO(1, NB_MAX_SIDE), .option = NB_OPTION_COLUMNS},
    {"sidecar", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(sidecar), "Sidecar",
     "Also writes the file that makes an engine import this as `as` says.", .fallback = "none", .choices = nb_sidecars,
     .option = NB_OPTION_SIDECAR},
    {"size", NB_IN_OUTPUT, NB_VALUE_SIZE, OUTPUT(size), "Size", "Bakes this file at a size of its own, as for a phone.",
     .example = "64", .range = NB_FROM_TO(1, NB_MAX_SIDE), .slider = NB_LOGARITHMIC(8, 512),
     .items = "width, height, depth", .option = NB_OPTION_SIZE},
    {"padding", NB_IN_OUTPUT, NB_VALUE_WHOLE, OUTPUT(padding), "Padding",
     "The pixels round each frame of a flipbook, so that filtering takes in no other frame.", .fallback = "0",
     .example = "2", .range = NB_FROM_TO(0, NB_MOST_PADDING), .slider = NB_WHOLE_STEPS(0, 16),
     .option = NB_OPTION_PADDING},
    {"motion", NB_IN_OUTPUT, NB_VALUE_BOOLEAN, OUTPUT(motion), "Motion",
     "Writes the motion vectors in place of the colours, so that few frames play like many.", .fallback = "false",
     .option = NB_OPTION_MOTION},
    {"green", NB_IN_OUTPUT, NB_VALUE_CHOICE, OUTPUT(green), "Green", "Where the green of motion vectors points.",
     .fallback = "up", .choices = nb_greens, .option = NB_OPTION_GREEN},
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

const nb_key *nb_key_table(size_t number) {
    static const nb_key *const own[] = {nb_volume_keys, nb_field_keys, nb_input_keys, nb_param_keys, nb_output_keys};
    static const nb_op_type *const types[] = {
        NB_PACKERS(NB_LIST_OP) NB_SOURCES(NB_LIST_OP) NB_ADJUSTMENTS(NB_LIST_OP)
    };
    if (number < 2 || number >= 2 + NB_COUNT(types))
        return number < 2                                 ? own[number]
               : number < NB_COUNT(own) + NB_COUNT(types) ? own[number - NB_COUNT(types)]
                                                          : NULL;
    return types[number - 2]->keys;
}

const nb_key *nb_key_in(const char *name, unsigned owners) {
    NB_EACH_KEY (key)
        if (key->owners & owners && *key->name == *name && strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const nb_key *nb_key_find(const char *typed) {
    /* A file may hold 200,000 keys, so the first letter rules out most rows. */
    typed += strspn(typed, " _-");
    NB_EACH_KEY (key)
        if (*key->name == (*typed | 0x20) && nb_names_equal(key->name, typed))
            return key;
    for (size_t i = 0; i < NB_COUNT(spellings); i++)
        if (nb_names_equal(spellings[i].typed, typed))
            return nb_key_in(spellings[i].name, NB_IN_ANY);
    return NULL;
}

const nb_key *nb_kind_named(const char *name) {
    const nb_key *key = name ? nb_key_in(name, NB_IN_FIELD | NB_IN_CHANNELS) : NULL;
    return key && key->is_kind ? key : NULL;
}

bool nb_key_takes_object(const nb_key *key) {
    nb_value_type type = key->type;
    return type == NB_VALUE_FIELD || type == NB_VALUE_OBJECT || type == NB_VALUE_PARAMS || type == NB_VALUE_FIELDS ||
           type == NB_VALUE_SET;
}

bool nb_key_is_inherited(const char *name, bool top_level) {
    if (strcmp(name, "params") == 0 || strcmp(name, "set") == 0)
        return false;
    return top_level ? strcmp(name, "outputs") != 0 : !nb_key_in(name, NB_IN_VOLUME);
}

const nb_choice nb_owners[] = {
    {"volume", NB_IN_VOLUME, "the top level of a preset"},
    {"lattice", NB_IN_LATTICE, "value, simplex or Perlin noise"},
    {"worley", NB_IN_WORLEY, "Worley noise"},
    {"dither", NB_IN_DITHER, "white or blue noise"},
    {"noise", NB_IN_NOISE, "value, simplex, Perlin or Worley noise"},
    {"noise", NB_IN_ANY_NOISE, "a noise"},
    {"blend", NB_IN_BLEND, "a blend"},
    {"layer", NB_IN_LAYER, "a layer"},
    {"blend", NB_IN_BLEND | NB_IN_LAYER, "a blend"},
    {"solid", NB_IN_SOLID, "a sphere or a box"},
    {"ramp", NB_IN_RAMP, "a ramp"},
    {"shape", NB_IN_SHAPE, "a shape"},
    {"file", NB_IN_FILE, "a file field"},
    {"", NB_IN_NOISE | NB_IN_FILE, "a noise on a lattice or a file field"},
    {"", NB_IN_ANY_NOISE | NB_IN_SHAPE, "a noise or a shape"},
    {"channels", NB_IN_CHANNELS, "a preset with channels"},
    {"use", NB_IN_USE, "a use of a named field"},
    {"formula", NB_IN_FORMULA, "a formula"},
    {"step", NB_IN_STEP, "a step"},
    {"step", NB_IN_ANY_STEP, "a step"},
    {"formula", NB_IN_FORMULA | NB_IN_STEP, "a formula"},
    {"scatter", NB_IN_SCATTER, "a scatter"},
    {"distance", NB_IN_DISTANCE, "a distance"},
    {"param", NB_IN_PARAM, "a param"},
    {"warp", NB_IN_WARP, "a warp"},
    {"wave", NB_IN_WAVE, "a wave"},
    {"octave", NB_IN_OCTAVE, "an octave"},
    {"input", NB_IN_INPUT, "a file's input"},
    {"output", NB_IN_OUTPUT, "an output"},
    {"any", NB_IN_ANY, "a field"},
    {0},
};

const char *nb_owners_phrase(unsigned owners) {
    const nb_choice *row = nb_owners;
    while (owners & ~(unsigned)row->value)
        row++;
    return row->description;
}
