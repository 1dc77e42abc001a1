/* DirectDraw Surface. We write the DX10 header, and also read the older ones, which have bit masks or a Direct3D 9
 * format number in its place. */
#ifndef NB_FORMAT_DDS_HEADER_H
#define NB_FORMAT_DDS_HEADER_H

#include "format/containers.h"

typedef struct {
    char magic[4];
    uint32_t size, flags, height, width, pitch, depth, levels, reserved[11];
    uint32_t pixel_size, pixel_flags;
    char code[4];
    uint32_t bits, masks[4], caps, caps2, unused[3];
    uint32_t format, dimension, misc_flags, layers, alpha_mode; /* only with the code "DX10" */
} nb_dds_header;

enum { LEGACY_BYTES = offsetof(nb_dds_header, format), PIXEL_FORMAT_BYTES = 32 };
enum {
    FLAGS_REQUIRED = 0x1007,
    FLAG_PITCH = 0x8,
    FLAG_LEVELS = 0x20000,
    FLAG_LINEAR_SIZE = 0x80000,
    FLAG_DEPTH = 0x800000
};
enum { PIXEL_HAS_ALPHA = 0x1, PIXEL_ONLY_ALPHA = 0x2, PIXEL_HAS_CODE = 0x4, PIXEL_SIGNED = 0x80000 };
enum { CAPS_COMPLEX = 0x8, CAPS_TEXTURE = 0x1000, CAPS_MIPS = 0x400008, CAPS2_CUBE = 0x200, CAPS2_VOLUME = 0x200000 };
enum { DIMENSION_2D = 3, DIMENSION_3D = 4, MISC_CUBE = 0x4, ALPHA_PREMULTIPLIED = 2 };

/* Our label, at the start of the reserved words. */
#define NB_DDS_LABEL_MARK "nbfb"
typedef struct {
    char mark[4];
    nb_extent size;
    uint8_t rows_go_up, y_goes_up, content, untiled;
    uint16_t padding[2]; /* twice, so that one damaged bit cannot change the size */
    uint32_t motion_scale;
} nb_dds_label;

#endif
