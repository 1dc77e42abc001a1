#include "preset/words.h"

#include "base/names.h"

#include <string.h>

/* A word that is further than this from another tool's is a different word, as "brightness" is from "roughness". */
enum { MOST_EDITS = 2, MOST_WORDS = 9 };

typedef struct {
    const char *ours;
    const char *theirs[MOST_WORDS + 1];
} synonym;

/* These are only ever suggested, never accepted. */
static const synonym key_synonyms[] = {
    {"size", {"width", "height", "depth", "resolution", "dimensions"}},
    {"tile", {"seamless", "tiling", "tileable", "wrap", "loop", "repeat"}},
    {"colors", {"gradient", "color-ramp", "palette"}},
    {"params", {"parameters", "variables", "uniforms", "properties"}},
    {"fields", {"nodes", "definitions"}},
    {"comment", {"description", "note", "remarks"}},
    {"name", {"label", "title", "id"}},
    {"steps", {"stack", "filters", "effects", "modifiers"}},
    {"enabled", {"visible", "active"}},
    {"noise", {"type", "noise-type", "basis"}},
    {"blend", {"mode", "blend-mode", "operation"}},
    {"file", {"path", "texture", "image"}},
    {"preset", {"include", "import", "extends"}},
    {"use", {"ref", "$ref"}},
    {"frequency", {"cells", "period", "density"}},
    {"octaves", {"detail", "layers", "fbm", "fractal-octaves", "iterations"}},
    {"gain", {"persistence", "roughness", "fractal-gain"}},
    {"lacunarity", {"fractal-lacunarity"}},
    {"fold", {"fractal-type", "turbulence", "billow", "ridged"}},
    {"feature", {"return-type"}},
    {"metric", {"distance-function"}},
    {"jitter", {"randomness"}},
    {"base", {"background", "bottom", "a"}},
    {"top", {"foreground", "b"}},
    {"opacity", {"factor", "fac", "alpha", "mask"}},
    {"center", {"position", "origin", "location"}},
    {"radius", {"size", "extent"}},
    {"axes", {"direction"}},
    {"offset", {"translate", "translation", "shift", "pan"}},
    {"scroll", {"speed", "velocity", "panner"}},
    {"warp", {"distortion", "domain-warp", "displacement"}},
    {"amount", {"strength", "intensity", "amplitude"}},
    {"renormalize", {"normalize", "normalise", "auto-levels"}},
    {"levels", {"contrast", "remap", "threshold", "clamp", "smoothstep"}},
    {"power", {"gamma", "exponent"}},
    {"range", {"brightness", "bias"}},
    {"form", {"type", "shape", "waveform"}},
    {"count", {"frequency", "bands", "rings"}},
    {"cycles", {"speed"}},
    {"value", {"default"}},
    {"path", {"file"}},
    {"mips", {"mipmaps", "generate-mipmaps"}},
    {0},
};

static const synonym choice_synonyms[] = {
    {"worley", {"voronoi", "cellular", "cells"}},
    {"simplex", {"open-simplex"}},
    {"perlin", {"gradient", "clouds"}},
    {"white", {"random", "static"}},
    {"blue", {"dither", "stbn"}},
    {"billow", {"turbulence", "abs"}},
    {"f1", {"distance"}},
    {"f2-f1", {"distance2-sub", "crackle"}},
    {"cell", {"color", "id"}},
    {"edge", {"distance-to-edge", "border"}},
    {"manhattan", {"taxicab"}},
    {"hex", {"honeycomb"}},
    {"normal", {"mix", "lerp", "copy", "average", "bump"}},
    {"add", {"linear-dodge", "plus", "sum"}},
    {"darken", {"min"}},
    {"lighten", {"max"}},
    {"sphere", {"circle", "disc", "ball", "radial"}},
    {"box", {"cube", "square", "rectangle"}},
    {"ramp", {"gradient", "linear"}},
    {"up", {"opengl"}},
    {"down", {"directx"}},
    {"r8", {"r8-unorm", "l8", "gray", "grey", "grayscale"}},
    {"rgba8", {"rgb", "rgb8", "rgb24", "r8g8b8a8-unorm", "rgba32"}},
    {"rgba16", {"rgb16"}},
    {"r16f", {"half", "r-half", "r16-float", "r16-sfloat"}},
    {"rgba16f", {"rgb16f", "rgba-half"}},
    {"r32f", {"float", "r-float", "r32-float", "r32-sfloat"}},
    {"rgba32f", {"rgb32f", "rgba-float"}},
    {"bc7", {"bc1", "bc3", "dxt1", "dxt5"}},
    {"grid", {"atlas", "sheet"}},
    {"3d", {"volume"}},
    {"2d", {"flipbook", "atlas", "sheet"}},
    {"array", {"2d-array", "layers"}},
    {0},
};

/* What other tools have one word for, and a preset says with other keys. */
static const struct {
    const char *key; /* whose value the word is; NULL if it is the key of a field */
    synonym words;
} recipes[] = {
    {"noise", {"write \"noise\": \"perlin\", \"octaves\": 5", {"fbm", "fractal", "musgrave", "fractal-sum"}}},
    {"noise", {"write \"noise\": \"perlin\", \"octaves\": 5, \"fold\": \"billow\"", {"turbulence", "billow"}}},
    {"noise", {"write \"noise\": \"perlin\", \"octaves\": 5, \"fold\": \"ridged\"", {"ridged", "ridged-multifractal"}}},
    {"noise", {"write \"noise\": \"simplex\", \"vector\": \"curl\" at the top level", {"curl"}}},
    {"shape", {"write \"shape\": \"sphere\", \"axes\": \"xy\", \"wave\": {\"count\": 1}", {"ring", "ripple"}}},
    {"shape",
     {"write \"noise\": \"worley\", \"axes\": \"xy\", \"lattice\": \"hex\", \"jitter\": 0, \"feature\": \"edge\"",
      {"hexagon", "honeycomb"}}},
    {NULL, {"write \"vector\": \"normal\" at the top level", {"normal", "normal-map", "bump"}}},
    {NULL, {"write \"size\": [64, 64, 16] at the top level; z is time, and each slice is a frame", {"frames", "time"}}},
    {NULL, {"write a number in place of this object", {"constant"}}},
    {0},
};

typedef struct {
    nb_nearest nearest;
    nb_suggestion suggestion;
} search;

static void offer_ours(search *self, const char *name) {
    nb_nearest_offer(&self->nearest, name);
    self->suggestion.name = self->nearest.best;
}

/* `result` is what the search gives if one of the row's words is the nearest. */
static void offer_theirs(search *self, const synonym *row, nb_suggestion result) {
    for (const char *const *word = row->theirs; *word; word++) {
        nb_nearest nearest = self->nearest;
        nb_nearest_offer(&nearest, *word);
        if (nearest.best == self->nearest.best || nearest.distance > MOST_EDITS)
            continue;
        result.is_exact = nearest.distance == 0;
        *self = (search){nearest, result};
    }
}

static void offer_recipes(search *self, const char *key) {
    for (size_t i = 0; recipes[i].words.ours; i++)
        if (key && recipes[i].key ? strcmp(key, recipes[i].key) == 0 : key == recipes[i].key)
            offer_theirs(self, &recipes[i].words, (nb_suggestion){.advice = recipes[i].words.ours});
}

nb_suggestion nb_suggest_key(const char *typed, unsigned owners) {
    search self = {.nearest.typed = typed};
    NB_EACH_KEY (key)
        if (key->owners & owners)
            offer_ours(&self, key->name);
    for (const synonym *row = key_synonyms; row->ours; row++)
        if (nb_key_in(row->ours, owners))
            offer_theirs(&self, row, (nb_suggestion){.name = row->ours});
    if (owners & NB_IN_FIELD)
        offer_recipes(&self, NULL);
    return self.suggestion;
}

nb_suggestion nb_suggest_choice(const char *typed, const nb_key *key) {
    search self = {.nearest.typed = typed};
    for (const nb_choice *choice = key->choices; choice->name; choice++)
        offer_ours(&self, choice->name);
    for (const synonym *row = choice_synonyms; row->ours; row++)
        if (nb_choice_find(key->choices, row->ours))
            offer_theirs(&self, row, (nb_suggestion){.name = row->ours});
    offer_recipes(&self, key->name);
    return self.suggestion;
}
