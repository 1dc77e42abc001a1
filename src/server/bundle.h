/* Files as the editor's page takes them: a preset's own bytes, and a volume's decoded voxels. `edit` puts them into the
 * page, and `open` sends them when it asks. Entry in src/web/editor/files/entries.ts describes the JSON. */
#ifndef NB_SERVER_BUNDLE_H
#define NB_SERVER_BUNDLE_H

#include "base/io.h"
#include "base/text.h"
#include "library/noisebake_bake.h"

/* Set the members above `json`. Then check `json`, and release it. */
typedef struct {
    const nb_file_system *files;
    const char *beside; /* the page's paths start in the folder of this path */
    bool has_stamps;    /* each entry lists the files that it was read from, so that the page can watch them */
    bool skips_voxels;  /* volumes are only opened */

    nb_text json; /* the entries, as a list without its brackets */
    uint64_t voxel_bytes;
} nb_bundle;

/* A file that cannot be read gets an entry that says why. */
void nb_bundle_add_preset(nb_bundle *bundle, const char *path);
void nb_bundle_add_volume(nb_bundle *bundle, const nb_volume_request *request);
/* A preset, and then all that it includes or reads. Volumes are known only if it is valid. */
void nb_bundle_add_project(nb_bundle *bundle, const char *path);

#endif
