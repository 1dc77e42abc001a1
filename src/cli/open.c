/* noisebake open: serves the editor on the user's own files. */
#include "cli/command.h"
#include "cli/print.h"
#include "os/desktop.h"
#include "server/page.h"
#include "server/routes.h"

/* The default ports lie below those that systems hand out by themselves. */
enum { FIRST_PORT = 20000, PORTS = 10000, PORTS_TRIED = 20, LEAST_PORT = 1024, MOST_PORT = 65535 };

typedef struct {
    nb_run_def run;
    uint32_t port;
    unsigned port_given;
    bool no_browser;
} open_settings;

#define AT(member) .offset = offsetof(open_settings, member)

static const nb_flag flags[] = {
    {"--out-dir", "DIR", "where Bake puts a preset's outputs (default: out)", nb_parse_text, AT(run.outputs.folder)},
    {"--port", "N", "the port, or 0 for any (default: one that the folder keeps from start to start)", nb_parse_whole,
     AT(port), .most = MOST_PORT, .given_bit = 1, .given_offset = offsetof(open_settings, port_given)},
    {"--no-browser", NULL, "only print the address", nb_parse_switch, AT(no_browser)},
    {0},
};

/* A browser keeps unsaved work by the page's port, so a folder must get the same one again. */
static unsigned port_of(const char *folder) {
    uint32_t hash = 0;
    for (; *folder; folder++)
        hash = hash * 31 + (unsigned char)*folder;
    return FIRST_PORT + hash % PORTS;
}

static void announce(const nb_http *server, bool opens_browser) {
    nb_error error;
    puts(nb_http_address(server));
    fflush(stdout);
    fputs("The editor is at this address until Ctrl+C ends the program.\n", stderr);
    if (opens_browser && !nb_open_in_browser(nb_http_ticket(server), &error))
        fprintf(stderr, "%s. Open the address in a browser yourself.\n", error.message);
    fflush(stderr);
}

static void serve(nb_run *run, const void *settings, const nb_strings *operands) {
    const open_settings *self = settings;
    nb_run_def bake = {.outputs.folder = self->run.outputs.folder};
    nb_session session = {.bake = &bake};
    nb_error error;
    nb_http *server = NULL;
    if (nb_check_editor(&error) && nb_folder_open(&session.folder, operands->count ? operands->items[0] : ".", &error))
        server = self->port_given ? nb_http_start(nb_routes, self->port, 1, &error)
                                  : nb_http_start(nb_routes, port_of(session.folder.canonical), PORTS_TRIED, &error);
    if (server) {
        announce(server, !self->no_browser);
        nb_http_serve(server, &session);
    }
    nb_folder_close(&session.folder);
    nb_run_fail(run, &error);
}

static void set_defaults(void *settings) {
    *(nb_run_def *)settings = (nb_run_def){.threads = 1, .outputs.folder = "out"};
}

static bool check(const void *settings, nb_error *error) {
    uint32_t port = ((const open_settings *)settings)->port;
    return port == 0 || port >= LEAST_PORT ||
           nb_fail(error, NB_USAGE, "--port: the ports below %d belong to the system", LEAST_PORT);
}

const nb_command nb_open_command = {
    .name = "open",
    .usage = "[PRESET|DIR] [flags]",
    .summary = "tune, save and bake your presets in the browser",
    .description = "Opens the editor on a preset, or on the presets in DIR (default: the current folder). It prints\n"
                   "its address, which works only on this machine, and runs until Ctrl+C.",
    .examples = "noisebake open presets\n"
                "noisebake open presets/shield.json --out-dir Assets/Noise",
    .most_operands = 1,
    .flags = {flags},
    .settings_size = sizeof(open_settings),
    .set_defaults = set_defaults,
    .check = check,
    .work = serve,
};
