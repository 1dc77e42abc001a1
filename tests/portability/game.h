/* The game that the runtime's snippets speak of. */
#ifndef NB_TESTS_GAME_H
#define NB_TESTS_GAME_H

#include "noisebake.h"

typedef struct {
    nb_vec3 position;
    bool on_ground, just_landed, just_jumped, just_hit;
    float drop, landing_speed, walking_speed;
} player_state;

extern player_state player;
extern nb_vec3 spawn;
extern float dt, distance, seconds;
extern const void *file_bytes;
extern size_t file_size;

void report(const char *message);
void step_game(float game_dt);
void draw_fog(float density);
void draw_player(nb_vec3 scale);
void draw_weapon(nb_vec3 offset);
void draw_world(nb_vec3 view);

void snippets(void);

#endif
