#include "job/convert.h"

#include "base/path.h"
#include "format/file_plan.h"
#include "job/sweep.h"

/* The filter must know what the outputs will make of the volume, so that it premultiplies first and averages light. */
static bool resize(nb_job *job, nb_extent size) {
    nb_job_input *input = &job->input;
    const nb_output_request *request = job->request;
    bool reaches_output = !request->options.srgb;
    for (size_t i = 0; i < request->paths.count; i++)
        reaches_output |= !nb_path_has_extension(request->paths.items[i], ".raw");
    if (!nb_input_guess_tiling(input, &job->context))
        return false;
    if (reaches_output)
        input->spec = nb_output_content(&request->options, input->spec);
    nb_volume_spec wanted = input->spec;
    wanted.size = size;
    if (request->options.premultiply && nb_can_premultiply(&wanted)) {
        wanted.is_premultiplied = true;
        job->context.flags_used |= NB_OPTION_PREMULTIPLY;
    }
    return nb_input_resample(input, (nb_scale){.fit = true}, wanted, &job->context);
}

void nb_convert(nb_run *run, const char *path, nb_extent size) {
    nb_job job;
    nb_job_input *input = &job.input;
    nb_run_begin_job(run, &job, path);
    bool ready = nb_input_open(input, path, &job.context);
    if (ready && input->kind == NB_INPUT_FILE)
        job.outputs.original = nb_reader_decoder(input->reader);
    if (ready && size.side[0] && !nb_extent_equal(size, input->spec.size))
        ready = resize(&job, size);
    if (ready && nb_job_plan(&job)) {
        input->allow_non_finite = true; /* if every target stores floats */
        for (size_t i = 0; i < job.outputs.count; i++)
            input->allow_non_finite &= nb_sample_is_float(nb_output_format(&job.outputs.items[i], &input->spec).type) &&
                                       !nb_path_has_extension(job.outputs.items[i].name, ".fga");
        nb_job_sweep(&job);
    }
    nb_run_end_job(run, &job);
}
