/* A picture or a volume that was dropped on the page. */
#ifndef NB_SERVER_PICTURE_H
#define NB_SERVER_PICTURE_H

#include "os/save.h"
#include "server/folder.h"

/* Copies it into the folder, if noisebake can read it. It never replaces a file: the second mask.png becomes
 * mask-2.png. Returns the name that it got, to release with free(). */
char *nb_keep_picture(const nb_folder *folder, const char *name, nb_span content, nb_error *error);

#endif
