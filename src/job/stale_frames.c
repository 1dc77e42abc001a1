#include "job/stale_frames.h"

#include "format/reader.h"
#include "format/sequence.h"
#include "format/sheet.h"
#include "os/file.h"
#include "os/paths.h"

#include <stdlib.h>

typedef struct {
    nb_output_plan *plan;
    const nb_output *output;
    nb_extent size;
    const nb_strings *spared;
    char *first_foreign;
    size_t foreign_count;
} search;

/* Another sequence's name may end in a digit, so the label must also account for the number's length. */
static bool is_our_frame(const char *path, uint32_t z, int digits, bool *is_ours, nb_error *error) {
    nb_reader *reader = nb_reader_open(&nb_disk, path, NULL, error);
    nb_label label = reader ? nb_reader_decoder(reader)->label : (nb_label){0};
    *is_ours = label.layout == NB_LAYOUT_SLICES && z < label.size.side[2] && nb_slice_digits(label.size) == digits;
    bool is_known = reader || error->status != NB_SYSTEM;
    nb_reader_close(reader);
    return is_known;
}

static bool sort_file(search *self, const char *path, uint32_t z, int digits, nb_error *error) {
    char *identity = nb_path_canonical(path, error);
    bool is_ours = false, is_output = identity && nb_strings_search(&self->plan->identities, identity);
    bool ok = identity && (is_output || nb_strings_search(self->spared, identity) ||
                           is_our_frame(path, z, digits, &is_ours, error));
    free(identity);
    if (!ok || is_output)
        return ok;
    if (is_ours)
        return nb_strings_add(&self->plan->stale, path, error);
    if (digits != nb_slice_digits(self->size) || self->foreign_count++ > 0)
        return true;
    self->first_foreign = nb_copy_string(path, error);
    return self->first_foreign;
}

/* Goes on for as long as a reader would. */
static bool search_numbers(search *self, int digits, nb_error *error) {
    uint32_t z = digits == nb_slice_digits(self->size) ? self->size.side[2] : 0, end = z + NB_WIDEST_FRAME_GAP + 1;
    bool ok = true;
    for (; ok && z < end && z < NB_MAX_SIDE && nb_slice_digits((nb_extent){{1, 1, z + 1}}) <= digits; z++) {
        char *path = nb_numbered_path(self->output, z, digits, error);
        bool exists = path && nb_path_kind_of(path) == NB_PATH_FILE;
        end = exists ? z + NB_WIDEST_FRAME_GAP + 2 : end;
        ok = path && (!exists || sort_file(self, path, z, digits, error));
        free(path);
    }
    return ok;
}

bool nb_find_stale_frames(nb_output_plan *plan, nb_extent size, const nb_strings *spared, nb_job_context *context) {
    const nb_extent shortest = {{1, 1, 1}}, longest = {{1, 1, NB_MAX_SIDE}};
    for (const nb_output *output = plan->items; output < plan->items + plan->count; output++) {
        search self = {plan, output, output->options.size.side[0] ? output->options.size : size, .spared = spared};
        nb_error error;
        bool ok = true;
        for (int digits = nb_slice_digits(shortest); ok && digits <= nb_slice_digits(longest); digits++)
            ok = !strstr(output->name, NB_SLICE_MARK) || search_numbers(&self, digits, &error);
        if (ok && self.foreign_count > 0)
            nb_warn(&context->diagnostics, output->place, NB_WARN_STALE_FRAMES,
                    "%s ends after %u frames, and an importer may also take %zu more from %s on, which noisebake did "
                    "not write for it; move or delete those",
                    output->name, self.size.side[2], self.foreign_count, self.first_foreign);
        free(self.first_foreign);
        if (!ok)
            return nb_job_fail(context, output->place, &error);
    }
    return true;
}
