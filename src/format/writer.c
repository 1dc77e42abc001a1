#include "format/writer.h"

#include "format/file_plan.h"
#include "format/sidecar.h"

bool nb_writer_needs_floats(const nb_output *output, const nb_volume_spec *info) {
    nb_plan plan = nb_plan_output(output, info);
    return nb_encoder_needs_floats(&plan);
}

uint64_t nb_writer_memory(const nb_output *output, const nb_volume_spec *info, int workers) {
    nb_plan plan = nb_plan_output(output, info);
    /* The checker holds a second piece, from the file. */
    return nb_encoder_memory(&plan) + nb_encoder_piece_bytes(&plan) +
           (plan.container->memory ? plan.container->memory(&plan, workers) : 0);
}

static bool write_sidecar(const nb_plan *plan, nb_destination *destination, nb_error *error) {
    nb_sidecar_file sidecar;
    bool written = nb_sidecar_compose(plan, destination->existing, &sidecar, error) &&
                   nb_file_save(destination, sidecar.path, sidecar.text.bytes, sidecar.text.length, error);
    nb_sidecar_free(&sidecar);
    return written;
}

static bool start(nb_encoder *encoder, nb_error *error) {
    const nb_plan *plan = &encoder->plan;
    /* The sidecar goes into place first, or an editor that watches the folder would make up its own. */
    if (plan->output->options.sidecar && !write_sidecar(plan, encoder->destination, error))
        return false;
    if (plan->sheet.layout == NB_LAYOUT_SLICES)
        return plan->container->start(encoder, error);
    encoder->file = encoder->destination->create(encoder->destination, plan->output->path, false, error);
    return encoder->file && plan->container->start(encoder, error);
}

nb_sink *nb_writer_open(const nb_output *output, const nb_volume_spec *info, nb_destination *destination,
                        const nb_host *host, nb_error *error) {
    nb_encoder prototype = {.plan = nb_plan_output(output, info), .host = host, .destination = destination};
    return nb_encoder_open(&prototype, start, error);
}
