/* The label says what a container has no field for, such as `size=128x128x64 content=normal tile=xy`. Each container
 * keeps it under the name NB_LABEL_KEY, except DDS, which packs it into its reserved words. */
#ifndef NB_FORMAT_LABEL_H
#define NB_FORMAT_LABEL_H

#include "volume/options.h"

#define NB_LABEL_KEY "noisebake"

enum { NB_LABEL_BYTES = 192 };

/* {0} says nothing. */
typedef struct {
    nb_extent size;         /* of the volume that a sheet or a flipbook shows */
    nb_voxel_format format; /* these two are a PNG's */
    nb_layout layout;
    bool rows_go_up; /* a flipbook is turned over as a whole, so its first row of frames is the last in the file */
    bool y_goes_up;  /* the rows of each slice are reversed */
    nb_content_type content;
    bool is_linear; /* a raw file's colour is linear light */
    bool is_premultiplied;
    uint32_t padding;      /* round each frame, and counted in `size` */
    uint32_t motion_scale; /* as in nb_volume_spec */
    unsigned untiled;      /* a bit for each axis; if none is set, the label does not speak of tiling */
} nb_label;

/* Gives `text`, which is empty if the label says nothing. */
const char *nb_label_format(nb_label label, char text[NB_LABEL_BYTES]);
/* The label ends with `text` or its line. Words that a later release may add are ignored. */
bool nb_label_parse(const char *text, nb_label *label, nb_error *error);

#endif
