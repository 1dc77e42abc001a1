/* The same picture in other numbers: sRGB or linear light, straight or premultiplied, 0.5 + 0.5 c or c. Two
 * descriptions of one volume say which steps lead from the first to the second. */
#ifndef NB_VOLUME_RECODE_H
#define NB_VOLUME_RECODE_H

#include "volume/stream.h"

/* The form in which plain means of this volume are right: they keep a colour's light, and a normal's direction. */
nb_volume_spec nb_averaging_form(nb_volume_spec spec);

/* Whether any number would change. `to` may have a third channel that a direction of two lacks. */
bool nb_needs_recoding(const nb_volume_spec *from, const nb_volume_spec *to);

/* `results` may be `planes`. */
void nb_recode(nb_isa isa, const nb_volume_spec *from, const nb_volume_spec *to, const float *const *planes,
               size_t count, float *const *results);

/* A filter for slabs of any level. */
nb_sink *nb_recoder_open(const nb_volume_spec *from, const nb_volume_spec *to, nb_sink *const *next, size_t next_count,
                         const nb_host *host, nb_error *error);
/* The bytes that it holds for a volume of this size. */
uint64_t nb_recoder_memory(nb_extent size);

#endif
