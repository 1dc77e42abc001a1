/* A scripted platformer course through the runtime's camera and shake: run, turn, hop up three steps, fall, and stand
 * too near an explosion. Prints a plot of the player and the view, as SVG.
 *
 *     cc -I../../src/runtime platformer.c ../../src/runtime/[a-z]*.c -lm -o platformer && ./platformer > plot.svg
 *
 * Lengths are in tiles, and y points up. play() is the part to copy. */
#include "noisebake.h"

#include <math.h>
#include <stdio.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { FPS = 120, SECONDS = 11, FRAMES = FPS * SECONDS + 1 };

/* ---- The game --------------------------------------------------------------------------------------------------- */

typedef enum { NOTHING, JUMP, EXPLOSION } event;

typedef struct {
    float time, stick;
    event event;
    const char *label;
} cue;

static const cue script[] = {
    {0.3f, -1, NOTHING, "run"}, {1.8f, 1, NOTHING, "turn"},
    {4.0f, 1, JUMP, "hop"},     {4.8f, 1, JUMP, "hop"},
    {5.6f, 1, JUMP, "hop"},     {7.05f, 1, NOTHING, "fall"},
    {8.0f, 0, NOTHING, "stop"}, {9.3f, 0, EXPLOSION, "explosion"},
};

static float ground_at(float x) {
    return x < 8.5f ? 0.0f : x < 15.7f ? 2.0f : x < 22.9f ? 4.0f : x < 31.5f ? 6.0f : -4.0f;
}

typedef struct {
    nb_vec3 position, velocity;
    float peak; /* the highest y since leaving the ground */
    bool on_ground, just_landed;
} body;

static void move_player(body *player, float stick, bool jump, float dt) {
    const float run_speed = 9, acceleration = 60, jump_speed = 18, gravity = 50;
    player->velocity.x += fmaxf(-acceleration * dt, fminf(stick * run_speed - player->velocity.x, acceleration * dt));
    player->velocity.y = jump && player->on_ground ? jump_speed : player->velocity.y - gravity * dt;
    player->position.x += player->velocity.x * dt;
    player->position.y += player->velocity.y * dt;
    player->peak = fmaxf(player->on_ground ? -HUGE_VALF : player->peak, player->position.y);

    float ground = ground_at(player->position.x);
    player->just_landed = !player->on_ground && player->position.y <= ground;
    player->on_ground = player->position.y <= ground;
    if (player->on_ground) {
        player->position.y = ground;
        player->velocity.y = 0;
    }
}

typedef enum { PLAYER_X, VIEW_X, PLAYER_Y, VIEW_Y, SCREEN_X, TRAUMA, TRACKS } track;

static void play(float tracks[TRACKS][FRAMES]) {
    const float dt = 1.0f / FPS;
    body player = {{0, 0, 0}, {0, 0, 0}, 0, true, false};
    nb_camera camera = nb_camera_make(nb_camera_defaults(1), player.position);
    nb_shake shake = nb_shake_make(nb_shake_defaults(1));
    shake.def.translation.x = shake.def.translation.y = 2; /* large enough to see in a plot */
    nb_landing_def landing = nb_landing_defaults(1);
    nb_explosion_def barrel = nb_explosion_defaults(1);

    float stick = 0;
    for (int frame = 0, next = 0; frame < FRAMES; frame++) {
        event now = NOTHING;
        if (next < COUNT(script) && (float)frame * dt >= script[next].time) {
            stick = script[next].stick;
            now = script[next++].event;
        }
        move_player(&player, stick, now == JUMP, dt);

        if (player.just_landed)
            nb_shake_add(&shake, nb_landing_trauma(&landing, player.peak - player.position.y));
        if (now == EXPLOSION)
            nb_shake_add(&shake, nb_explosion_trauma(&barrel, fabsf(player.position.x - 48)));
        nb_camera_update(&camera, player.position, player.on_ground, dt);
        nb_shake_update(&shake, dt);
        nb_vec3 view = nb_camera_view(&camera, nb_shake_offset(&shake).translation);

        tracks[PLAYER_X][frame] = player.position.x;
        tracks[PLAYER_Y][frame] = player.position.y;
        tracks[VIEW_X][frame] = view.x;
        tracks[VIEW_Y][frame] = view.y;
        tracks[SCREEN_X][frame] = player.position.x - view.x;
        tracks[TRAUMA][frame] = nb_shake_trauma(&shake);
    }
}

/* ---- The plot --------------------------------------------------------------------------------------------------- */

enum { LEFT = 110, SECOND = 66, TOP = 30, BOTTOM = 540 };

typedef struct {
    const char *name;
    int top, height;
    double low, high;
} panel;

static const panel panels[] = {
    {"x", TOP, 170, -20, 50}, {"y", 216, 150, -6, 10}, {"x on screen", 382, 90, -5, 5}, {"trauma", 488, 52, 0, 1}};

static const struct {
    const char *name, *color;
    int panel;
} lines[TRACKS] = {{"player-x", "#999", 0},  {"view-x", "#0b69b3", 0}, {"player-y", "#999", 1},
                   {"view-y", "#0b69b3", 1}, {"screen-x", "#999", 2},  {"trauma", "#c2500a", 3}};

static void label(double x, double y, const char *anchor, const char *color, const char *text) {
    printf("<text x='%g' y='%g' text-anchor='%s' fill='%s'>%s</text>\n", x, y, anchor, color, text);
}

static void number(double x, double y, const char *anchor, double value, const char *unit) {
    char text[32];
    snprintf(text, sizeof text, "%g%s", value, unit);
    label(x, y, anchor, "#444", text);
}

static void draw_frame(void) {
    for (int i = 0; i < COUNT(script); i++) {
        double x = LEFT + script[i].time * SECOND;
        printf("<path d='M%g %dV%d' stroke='#e4e4e4'/>\n", x, TOP - 4, BOTTOM);
        label(x, TOP - 9, "middle", "#444", script[i].label);
    }
    for (int second = 0; second <= SECONDS; second++)
        number(LEFT + second * SECOND, BOTTOM + 18, "middle", second, " s");
    for (const panel *p = panels; p < panels + COUNT(panels); p++) {
        printf("<path d='M%d %dh%dv%dH%dz' fill='none' stroke='#bbb'/>\n", LEFT, p->top, SECONDS * SECOND, p->height,
               LEFT);
        label(12, p->top + p->height / 2.0 + 4, "start", "#222", p->name);
        number(LEFT - 6, p->top + 9, "end", p->high, "");
        number(LEFT - 6, p->top + p->height, "end", p->low, "");
    }
    label(LEFT + 30, TOP + 20, "start", "#777", "player");
    label(LEFT + 30, TOP + 36, "start", lines[VIEW_X].color, "view");
}

int main(void) {
    static float tracks[TRACKS][FRAMES];
    play(tracks);

    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n"
           "<title>A player and the camera's view</title>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
           LEFT + SECONDS * SECOND + 24, BOTTOM + 30);
    draw_frame();
    for (int i = 0; i < TRACKS; i++) {
        const panel *p = &panels[lines[i].panel];
        printf("<polyline id='%s' fill='none' stroke='%s' stroke-width='1.4' stroke-linejoin='round' points='",
               lines[i].name, lines[i].color);
        for (int frame = 0; frame < FRAMES; frame++)
            printf("%.1f,%.1f ", LEFT + (double)frame * SECOND / FPS,
                   p->top + p->height * (p->high - tracks[i][frame]) / (p->high - p->low));
        printf("'/>\n");
    }
    printf("</svg>\n");
    return fflush(stdout) != 0 || ferror(stdout);
}
