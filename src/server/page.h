/* The editor as one page, with the shipped presets in it. PageData in src/web/editor/files/page.ts describes its data.
 */
#ifndef NB_SERVER_PAGE_H
#define NB_SERVER_PAGE_H

#include "base/text.h"

/* Fails if this program was built without the editor. */
bool nb_check_editor(nb_error *error);

/* `opened` is the JSON of an nb_bundle. `folder` is JSON that describes the served folder, or NULL for a sandbox. */
bool nb_editor_page(const char *opened, const char *folder, nb_text *html, nb_error *error);

#endif
