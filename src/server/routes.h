/* What the page of `noisebake open` may ask. src/web/editor/files/program.ts is the other side. */
#ifndef NB_SERVER_ROUTES_H
#define NB_SERVER_ROUTES_H

#include "job/run.h"
#include "server/folder.h"
#include "server/http.h"

/* The context of the routes. */
typedef struct {
    nb_folder folder;
    const nb_run_def *bake;
} nb_session;

extern const nb_route nb_routes[];

#endif
