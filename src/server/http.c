#include "server/http.h"

#include "base/memory.h"
#include "os/process.h"
#include "os/thread.h"

#include <civetweb.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SECRET_BYTES = 16, SECRET_SIZE = 2 * SECRET_BYTES + 1, ADDRESS_SIZE = 96 };
enum { CALL_WAITS, CALL_ANSWERED }; /* conditions */

/* A request on its way from one of CivetWeb's threads to the one that answers. */
typedef struct {
    const nb_route *route;
    nb_request request;
    nb_text reply;
    nb_error error;
    bool is_answered, succeeded;
} call;

struct nb_http {
    const nb_route *routes;
    char token[SECRET_SIZE], ticket[SECRET_SIZE];
    atomic_bool ticket_is_used;
    char origin[ADDRESS_SIZE], address[2 * ADDRESS_SIZE], ticket_address[2 * ADDRESS_SIZE];
    nb_thread_group *turns; /* only its lock and conditions */
    call *waiting;
};

char *nb_request_value(const nb_request *request, const char *key, nb_error *error) {
    size_t size = strlen(request->query) + 1;
    char *value = nb_allocate(size, 1, error);
    if (!value || mg_get_var(request->query, size - 1, key, value, size) == (int)strlen(value))
        return value;
    free(value);
    nb_error_set(error, NB_USAGE, "the request needs a \"%s\"", key);
    return NULL;
}

static int send_reply(struct mg_connection *connection, int status, const char *type, const char *bytes, size_t size) {
    char length[24];
    snprintf(length, sizeof length, "%llu", (unsigned long long)size);
    const char *const headers[][2] = {
        {"Content-Type", type},        {"Content-Length", length},         {"Connection", "close"},
        {"Cache-Control", "no-store"}, {"Referrer-Policy", "same-origin"}, {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
    };
    mg_response_header_start(connection, status);
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        mg_response_header_add(connection, headers[i][0], headers[i][1], -1);
    mg_response_header_send(connection);
    mg_write(connection, bytes, size);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *reason) {
    return send_reply(connection, status, "text/plain; charset=utf-8", reason, strlen(reason));
}

/* Takes the same time wherever the two differ. */
static bool carries(const char *query, const char *key, const char secret[SECRET_SIZE]) {
    char given[SECRET_SIZE] = "";
    int difference = mg_get_var(query, strlen(query), key, given, sizeof given) != SECRET_SIZE - 1;
    for (size_t i = 0; i < SECRET_SIZE; i++)
        difference |= given[i] ^ secret[i];
    return difference == 0;
}

static bool is_own_site(nb_http *server, const struct mg_connection *connection) {
    const char *host = mg_get_header(connection, "Host"), *origin = mg_get_header(connection, "Origin");
    /* nb_http_start() holds the lock until it knows the port. */
    nb_thread_group_lock(server->turns);
    nb_thread_group_unlock(server->turns);
    return host && strcmp(host, server->origin + strlen("http://")) == 0 &&
           (!origin || strcmp(origin, server->origin) == 0);
}

static void await_answer(nb_http *server, call *self) {
    nb_thread_group_lock(server->turns);
    while (server->waiting)
        nb_thread_group_wait(server->turns, CALL_ANSWERED);
    server->waiting = self;
    nb_thread_group_wake_all(server->turns, CALL_WAITS);
    while (!self->is_answered)
        nb_thread_group_wait(server->turns, CALL_ANSWERED);
    nb_thread_group_unlock(server->turns);
}

void nb_http_serve(nb_http *server, void *context) {
    nb_thread_group_lock(server->turns);
    for (;;) {
        while (!server->waiting)
            nb_thread_group_wait(server->turns, CALL_WAITS);
        call *self = server->waiting;
        nb_thread_group_unlock(server->turns);
        self->succeeded = self->route->answer(context, &self->request, &self->reply, &self->error) &&
                          nb_text_check(&self->reply, &self->error);
        nb_thread_group_lock(server->turns);
        self->is_answered = true;
        server->waiting = NULL;
        nb_thread_group_wake_all(server->turns, CALL_ANSWERED);
    }
}

static int status_of(nb_status status) {
    return status == NB_USAGE ? 403 : status == NB_DIFFERENT ? 409 : status == NB_INVALID ? 422 : 500;
}

static int pass_on(nb_http *server, struct mg_connection *connection, const nb_route *route, nb_request request) {
    call self = {route, .request = request};
    char *body = nb_allocate(request.size + 1, 1, &self.error);
    self.request.body = body;
    if (body && request.size > 0 && mg_read(connection, body, request.size) != (int)request.size)
        nb_error_set(&self.error, NB_INVALID, "the request was cut short");
    else if (body)
        await_answer(server, &self);
    free(body);
    const char *type = route->path[1] ? "application/json" : "text/html; charset=utf-8";
    int status = self.succeeded ? send_reply(connection, 200, type, self.reply.bytes, self.reply.length)
                                : refuse(connection, status_of(self.error.status), self.error.message);
    nb_text_free(&self.reply);
    return status;
}

/* It takes every request, so CivetWeb never serves a file or answers for CORS by itself. */
static int receive(struct mg_connection *connection) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    nb_http *server = info->user_data;
    const char *query = info->query_string ? info->query_string : "";
    if (!is_own_site(server, connection))
        return refuse(connection, 403, "Only the page of noisebake open may ask this.");
    if (carries(query, "ticket", server->ticket) && !atomic_exchange(&server->ticket_is_used, true)) {
        mg_send_http_redirect(connection, server->address, 303);
        return 303;
    }
    if (!carries(query, "token", server->token))
        return refuse(connection, 401,
                      "Use the address that noisebake open has printed. It is another one at each start.\n"
                      "To open a link that holds a preset, paste the link on the page at that address.");

    const nb_route *route = server->routes;
    while (route->path && strcmp(route->path, info->local_uri_raw) != 0)
        route++;
    if (!route->path || strcmp(info->request_method, route->path[1] ? "POST" : "GET") != 0)
        return refuse(connection, 404, "There is no such request.");
    if (mg_get_header(connection, "Transfer-Encoding"))
        return refuse(connection, 411, "A request must say how long it is.");
    if (info->content_length > (long long)route->most_bytes)
        return refuse(connection, 413, "This is over the size limit.");
    size_t size = info->content_length > 0 ? (size_t)info->content_length : 0;
    return pass_on(server, connection, route, (nb_request){query, NULL, size});
}

static bool make_secret(char secret[SECRET_SIZE], nb_error *error) {
    uint8_t bytes[SECRET_BYTES];
    if (!nb_random_bytes(bytes, sizeof bytes, error))
        return false;
    for (size_t i = 0; i < SECRET_BYTES; i++)
        snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* A browser keeps up to six idle connections, and each holds a thread. */
static bool listen_on(nb_http *server, unsigned port) {
    char place[32];
    snprintf(place, sizeof place, "127.0.0.1:%u", port);
    const char *options[] = {"listening_ports", place, "num_threads", "16", "tcp_nodelay", "1", NULL};
    struct mg_context *context = mg_start(&(struct mg_callbacks){.begin_request = receive}, server, options);
    struct mg_server_port bound;
    if (!context || mg_get_server_ports(context, 1, &bound) != 1)
        return false;
    snprintf(server->origin, sizeof server->origin, "http://127.0.0.1:%d", bound.port);
    snprintf(server->address, sizeof server->address, "%s/?token=%s", server->origin, server->token);
    snprintf(server->ticket_address, sizeof server->ticket_address, "%s/?ticket=%s", server->origin, server->ticket);
    return true;
}

nb_http *nb_http_start(const nb_route *routes, unsigned first_port, unsigned port_count, nb_error *error) {
    nb_http *server = nb_allocate(1, sizeof *server, error);
    if (!server || !make_secret(server->token, error) || !make_secret(server->ticket, error) ||
        (server->turns = nb_thread_group_create(NULL, NULL, error)) == NULL) {
        free(server);
        return NULL;
    }
    server->routes = routes;
    mg_init_library(0);
    nb_thread_group_lock(server->turns);
    bool listens = false;
    for (unsigned i = 0; i < port_count && !listens; i++)
        listens = listen_on(server, first_port + i);
    nb_thread_group_unlock(server->turns);
    if (listens)
        return server;
    nb_thread_group_destroy(server->turns);
    free(server);
    nb_error_set(error, NB_SYSTEM, "cannot listen on port %u of 127.0.0.1; --port chooses another", first_port);
    return NULL;
}

const char *nb_http_address(const nb_http *server) {
    return server->address;
}

const char *nb_http_ticket(const nb_http *server) {
    return server->ticket_address;
}
