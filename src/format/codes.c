#include "format/codes.h"

#include <string.h>

enum {
    SRGB = NB_TRAIT_SRGB,
    BGR = NB_TRAIT_BGR,
    FILLER = NB_TRAIT_FILLER,
    ARGB = NB_TRAIT_ARGB,
    SIGNED = NB_TRAIT_SIGNED
};

/* Codes in the order of nb_code_system; 0 where there is none. */
static const struct {
    nb_texture_format format;
    uint32_t code[NB_CODE_SYSTEMS];
} formats[] = {
    {{{NB_UNORM8, 1}, 0, NB_PLAIN}, {9, 61, 5, 0x8229, 63}},
    {{{NB_UNORM8, 2}, 0, NB_PLAIN}, {16, 49, 6, 0x822B, 62}},
    {{{NB_UNORM8, 3}, 0, NB_PLAIN}, {23, 0, 7, 0x8051, 3}},
    {{{NB_UNORM8, 4}, 0, NB_PLAIN}, {37, 28, 8, 0x8058, 4}},
    {{{NB_UNORM16, 1}, 0, NB_PLAIN}, {70, 56, 21, 0x822A, 9}},
    {{{NB_UNORM16, 2}, 0, NB_PLAIN}, {77, 35, 22, 0x822C, 72}},
    {{{NB_UNORM16, 3}, 0, NB_PLAIN}, {84, 0, 23, 0x8054, 73}},
    {{{NB_UNORM16, 4}, 0, NB_PLAIN}, {91, 11, 24, 0x805B, 74}},
    {{{NB_FLOAT16, 1}, 0, NB_PLAIN}, {76, 54, 45, 0x822D, 15}},
    {{{NB_FLOAT16, 2}, 0, NB_PLAIN}, {83, 34, 46, 0x822F, 16}},
    {{{NB_FLOAT16, 3}, 0, NB_PLAIN}, {90, 0, 47, 0x881B, 0}},
    {{{NB_FLOAT16, 4}, 0, NB_PLAIN}, {97, 10, 48, 0x881A, 17}},
    {{{NB_FLOAT32, 1}, 0, NB_PLAIN}, {100, 41, 49, 0x822E, 18}},
    {{{NB_FLOAT32, 2}, 0, NB_PLAIN}, {103, 16, 50, 0x8230, 19}},
    {{{NB_FLOAT32, 3}, 0, NB_PLAIN}, {106, 6, 51, 0x8815, 0}},
    {{{NB_FLOAT32, 4}, 0, NB_PLAIN}, {109, 2, 52, 0x8814, 20}},
    {{{NB_UNORM8, 1}, SRGB, NB_PLAIN}, {15, 0, 1, 0x8FBD, 0}},
    {{{NB_UNORM8, 2}, SRGB, NB_PLAIN}, {22, 0, 2, 0x8FBE, 0}},
    {{{NB_UNORM8, 3}, SRGB, NB_PLAIN}, {29, 0, 3, 0x8C41, 3}},
    {{{NB_UNORM8, 4}, SRGB, NB_PLAIN}, {43, 29, 4, 0x8C43, 4}},
    {{{NB_UNORM8, 3}, BGR, NB_PLAIN}, {30, 0, 58, 0, 0}},
    {{{NB_UNORM8, 4}, BGR, NB_PLAIN}, {44, 87, 59, 0x93A1, 14}},
    {{{NB_UNORM8, 3}, BGR | SRGB, NB_PLAIN}, {36, 0, 56, 0, 0}},
    {{{NB_UNORM8, 4}, BGR | SRGB, NB_PLAIN}, {50, 91, 57, 0, 14}},
    {{{NB_UNORM8, 3}, BGR | FILLER, NB_PLAIN}, {0, 88, 0, 0, 0}},
    {{{NB_UNORM8, 3}, BGR | FILLER | SRGB, NB_PLAIN}, {0, 93, 0, 0, 0}},
    {{{NB_UNORM8, 1}, 0, NB_PLAIN}, {0, 65, 0, 0, 1}}, /* alpha alone */
    {{{NB_UNORM8, 4}, ARGB, NB_PLAIN}, {0, 0, 0, 0, 5}},
    {{{NB_UNORM8, 1}, SIGNED, NB_PLAIN}, {10, 63, 9, 0x8F94, 75}},
    {{{NB_UNORM8, 2}, SIGNED, NB_PLAIN}, {17, 51, 10, 0x8F95, 76}},
    {{{NB_UNORM8, 3}, SIGNED, NB_PLAIN}, {24, 0, 11, 0x8F96, 77}},
    {{{NB_UNORM8, 4}, SIGNED, NB_PLAIN}, {38, 31, 12, 0x8F97, 78}},
    {{{NB_UNORM16, 1}, SIGNED, NB_PLAIN}, {71, 58, 25, 0x8F98, 79}},
    {{{NB_UNORM16, 2}, SIGNED, NB_PLAIN}, {78, 37, 26, 0x8F99, 80}},
    {{{NB_UNORM16, 3}, SIGNED, NB_PLAIN}, {85, 0, 27, 0x8F9A, 81}},
    {{{NB_UNORM16, 4}, SIGNED, NB_PLAIN}, {92, 13, 28, 0x8F9B, 82}},
    {{{NB_UNORM8, 4}, NB_TRAIT_RGB9E5, NB_PLAIN}, {123, 67, 73, 0x8C3D, 22}},
    {{{NB_UNORM8, 4}, NB_TRAIT_R11G11B10, NB_PLAIN}, {122, 26, 74, 0x8C3A, 0}},
    {{{NB_UNORM8, 3}, 0, NB_BC1}, {131, 0, 0, 0x83F0, 0}},
    {{{NB_UNORM8, 3}, SRGB, NB_BC1}, {132, 0, 0, 0x8C4C, 0}},
    {{{NB_UNORM8, 4}, 0, NB_BC1}, {133, 71, 97, 0x83F1, 10}},
    {{{NB_UNORM8, 4}, SRGB, NB_BC1}, {134, 72, 96, 0x8C4D, 10}},
    {{{NB_UNORM8, 4}, 0, NB_BC2}, {135, 74, 99, 0x83F2, 11}},
    {{{NB_UNORM8, 4}, SRGB, NB_BC2}, {136, 75, 98, 0x8C4E, 11}},
    {{{NB_UNORM8, 4}, 0, NB_BC3}, {137, 77, 101, 0x83F3, 12}},
    {{{NB_UNORM8, 4}, SRGB, NB_BC3}, {138, 78, 100, 0x8C4F, 12}},
    {{{NB_UNORM8, 1}, 0, NB_BC4}, {139, 80, 102, 0x8DBB, 26}},
    {{{NB_UNORM8, 2}, 0, NB_BC5}, {141, 83, 104, 0x8DBD, 27}},
    {{{NB_UNORM8, 4}, 0, NB_BC7}, {145, 98, 109, 0x8E8C, 25}},
    {{{NB_UNORM8, 4}, SRGB, NB_BC7}, {146, 99, 108, 0x8E8D, 25}},
    /* Signed blocks decode to floats. */
    {{{NB_FLOAT32, 1}, 0, NB_BC4}, {140, 81, 103, 0x8DBC, 0}},
    {{{NB_FLOAT32, 2}, 0, NB_BC5}, {142, 84, 105, 0x8DBE, 0}},
    /* Typeless blocks, which some DDS writers give for UNORM. */
    {{{NB_UNORM8, 4}, 0, NB_BC1}, {0, 70, 0, 0, 0}},
    {{{NB_UNORM8, 4}, 0, NB_BC2}, {0, 73, 0, 0, 0}},
    {{{NB_UNORM8, 4}, 0, NB_BC3}, {0, 76, 0, 0, 0}},
    {{{NB_UNORM8, 1}, 0, NB_BC4}, {0, 79, 0, 0, 0}},
    {{{NB_UNORM8, 2}, 0, NB_BC5}, {0, 82, 0, 0, 0}},
    {{{NB_UNORM8, 4}, 0, NB_BC7}, {0, 97, 0, 0, 0}},
};

/* What the other codes are: a first and a last for each system. The first row that holds a code names it. */
static const struct {
    const char *name;
    uint32_t range[NB_CODE_SYSTEMS][2];
} refusals[] = {
    {"block compression (BC6H)", {{143, 144}, {94, 96}, {106, 107}, {0x8E8E, 0x8E8F}, {24, 24}}},
    {"block compression (Crunch)", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {28, 29}}},
    {"block compression (Crunch)", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {64, 65}}},
    {"block compression (ETC)", {{147, 156}, {0, 0}, {118, 128}, {0x9270, 0x9279}, {41, 47}}},
    {"block compression (ETC)", {{0, 0}, {0, 0}, {0, 0}, {0x8D64, 0x8D64}, {34, 34}}},
    {"block compression (ASTC)", {{1000066000, 1000066013}, {0, 0}, {145, 150}, {0, 0}, {66, 71}}},
    {"block compression (ASTC)", {{157, 184}, {133, 187}, {129, 140}, {0x93B0, 0x93E9}, {48, 59}}},
    {"block compression (PVRTC)", {{1000054000, 1000054007}, {0, 0}, {110, 117}, {0x8C00, 0x8C03}, {30, 33}}},
    {"a format of packed bits", {{1, 8}, {23, 26}, {66, 86}, {0x8059, 0x8059}, {2, 7}}},
    {"a format of packed bits", {{51, 69}, {85, 86}, {0, 0}, {0x8D62, 0x8D62}, {13, 13}}},
    {"an integer format", {{9, 109}, {0, 0}, {9, 44}, {0x8231, 0x823C}}},
    {"an integer format", {{0, 0}, {0, 0}, {60, 65}, {0x8D70, 0x8D8F}}},
    {"an integer or typeless format", {{0, 0}, {1, 64}, {0, 0}, {0, 0}}},
};

uint32_t nb_code_of(nb_code_system system, nb_texture_format format) {
    for (size_t i = 0; i < NB_COUNT(formats); i++)
        if (memcmp(&formats[i].format, &format, sizeof format) == 0)
            return formats[i].code[system];
    return 0;
}

static const char *refusal_of(nb_code_system system, uint32_t code) {
    for (size_t i = 0; code != 0 && i < NB_COUNT(refusals); i++)
        if (code >= refusals[i].range[system][0] && code <= refusals[i].range[system][1])
            return refusals[i].name;
    return "this format";
}

bool nb_code_look_up(nb_code_system system, uint32_t code, nb_texture_format *format, nb_error *error) {
    static const char *const systems[NB_CODE_SYSTEMS] = {"VkFormat", "DXGI format", "m_Format", "glInternalFormat",
                                                         "TextureFormat"};
    for (size_t i = 0; code != 0 && i < NB_COUNT(formats); i++) {
        if (formats[i].code[system] == code) {
            *format = formats[i].format;
            return true;
        }
    }
    return nb_fail(error, NB_INVALID,
                   "%s is not supported (%s %u); export UNORM, SNORM, half or float voxels, BC1 to BC5, or BC7",
                   refusal_of(system, code), systems[system], code);
}
