/* How slices lie in images: row by row from the top left of one sheet, or each in a file of its own. */
#ifndef NB_FORMAT_SHEET_H
#define NB_FORMAT_SHEET_H

#include "volume/options.h"

/* What engines and GPUs take on a side. */
enum { NB_LARGE_IMAGE = 16384 };

typedef struct {
    nb_layout layout;       /* NB_LAYOUT_AUTO only for an output that is neither an image nor a flipbook */
    uint32_t columns, rows; /* of slices in one image */
    nb_extent size;         /* of an image, with the number of images as the depth */
} nb_sheet;

nb_sheet nb_sheet_of(const nb_output *output, nb_extent size);
/* How many mip levels the sheet has before a pixel would cover two slices. */
int nb_sheet_level_count(const nb_sheet *sheet);
/* Refuses a `layout`, `columns` and path that do not go together. */
bool nb_sheet_check(const nb_output *output, nb_extent size, nb_error *error);

/* The length of the numbers in the names of a volume's slices. */
int nb_slice_digits(nb_extent size);

/* Each gives a new string, to release with free(). Marks in the first `skipped` bytes stay as they are. */
char *nb_fill_slice_marks(const char *pattern, size_t skipped, uint32_t number, int digits, nb_error *error);
char *nb_numbered_path(const nb_output *output, uint32_t z, int digits, nb_error *error);
char *nb_slice_path(const nb_output *output, nb_extent size, uint32_t z, nb_error *error);

#endif
