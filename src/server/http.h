/* Requests from this user's page, and from nobody else. CivetWeb speaks the HTTP.
 *
 * The server listens on 127.0.0.1. A request must carry the random token of its address, which keeps out the machine's
 * other users. Its Host and Origin must be the server's own, which keeps out other sites in the same browser. */
#ifndef NB_SERVER_HTTP_H
#define NB_SERVER_HTTP_H

#include "base/text.h"

typedef struct {
    const char *query;
    const char *body; /* followed by a 0 */
    size_t size;
} nb_request;

/* The value of a key of the query, to release with free(). One that is missing is NB_USAGE. */
char *nb_request_value(const nb_request *request, const char *key, nb_error *error);

/* A row without a path ends a table. The route "/" is a page for GET. All others answer POST with JSON. */
typedef struct {
    const char *path;
    /* The error of a failure goes to the page as text: NB_USAGE as 403, NB_DIFFERENT as 409, NB_INVALID as 422. */
    bool (*answer)(void *context, const nb_request *request, nb_text *reply, nb_error *error);
    size_t most_bytes; /* of the body */
} nb_route;

typedef struct nb_http nb_http;

/* Listens on the first of `port_count` ports that is free. Port 0 is any. It lasts until the process ends. */
nb_http *nb_http_start(const nb_route *routes, unsigned first_port, unsigned port_count, nb_error *error);

/* The page's address, with the token. */
const char *nb_http_address(const nb_http *server);
/* An address that leads there only once. It is for a browser's command line, which other users can read. */
const char *nb_http_ticket(const nb_http *server);

/* Answers the requests on the calling thread, one at a time. So an answer needs no lock, and has more than the 100 KiB
 * of stack that CivetWeb gives its own threads. */
_Noreturn void nb_http_serve(nb_http *server, void *context);

#endif
