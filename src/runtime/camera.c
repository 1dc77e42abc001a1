/* The camera. Each stage feeds the next and none feeds back: height, dead zone, look-ahead, bounds, follow, pixels.
 *
 * The stages with a memory are exact for a target that moves steadily within a frame: the dead zone depends on the
 * path alone, and the springs are solved, not integrated. Look-ahead smooths the velocity first and limits it second,
 * since a limit taken first would depend on where in a frame the target turned. */
#include "numbers.h"

#include <float.h>

/* ---- Following -------------------------------------------------------------------------------------------------- */

/* The decay e^(-rate t) over one step: at its end, and on average. */
typedef struct {
    double rate, dt, end, mean;
} decay;

static decay decay_over(double rate, double dt) {
    double span = rate * dt, lost = -expm1(-span);
    decay result = {rate, dt, 1 - lost, span > 0 ? lost / span : 1};
    return result;
}

/* Solves x' = rate (goal - x), for a goal that moves steadily from `from` to `to`. */
static void follow_exponential(double *x, double from, double to, const decay *d) {
    *x = to + nb_flush((*x - from) * d->end - (to - from) * d->mean);
}

/* The same for x'' = rate^2 (goal - x) - 2 rate x'. Nothing is divided by dt, so the shortest step is safe too. */
static void follow_spring(double *x, double *velocity, double from, double to, const decay *d) {
    double gap = *x - from, move = to - from, push = (*velocity + d->rate * gap) * d->dt;
    *x = to + nb_flush((gap + push) * d->end + move * (d->end - 2 * d->mean));
    *velocity = nb_flush((*velocity - d->rate * push) * d->end + move * d->rate * (d->mean - d->end));
}

float nb_exponential_step(float position, float target, float rate, float dt) {
    if (!nb_is_finite(target) || nb_amount(rate) == 0 || nb_amount(dt) == 0)
        return position;
    return (float)nb_ease(position, target, rate, dt);
}

nb_spring nb_spring_step(nb_spring spring, float target, float frequency, float dt) {
    if (!nb_is_finite(target) || !nb_is_amount(frequency) || nb_amount(dt) == 0)
        return spring;
    double position = spring.position, velocity = spring.velocity;
    decay d = decay_over(NB_TAU * frequency, dt);
    follow_spring(&position, &velocity, target, target, &d);
    nb_spring next = {(float)position, (float)velocity};
    return next;
}

/* ---- Where to look ---------------------------------------------------------------------------------------------- */

static float along(nb_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static bool is_point(nb_vec3 v) {
    return nb_is_finite(v.x) && nb_is_finite(v.y) && nb_is_finite(v.z);
}

/* Past the fall limit the height drops twice as fast as the target until it has caught up, so it never jumps. */
static double height_in_air(const nb_camera *camera, double y) {
    double down = camera->def.y_down ? 1 : -1, depth = fmax((y - camera->ground) * down, 0);
    return camera->ground + down * nb_between(2 * (depth - nb_amount(camera->def.fall_limit)), 0, depth);
}

static double drag_zone(const nb_camera_def *def, int axis, double zone, double target) {
    return nb_between(zone, target - nb_finite_or(along(def->dead_zone.max, axis), 0),
                      target - nb_finite_or(along(def->dead_zone.min, axis), 0));
}

/* Times an axis's pace and its maximum, this is its lead. The curve levels off at full speed, without a kink. */
static double lead_per_pace(const nb_camera *camera) {
    double squared = 0;
    for (int i = 0; i < 3; i++)
        if (nb_amount(along(camera->def.look_ahead, i)) > 0)
            squared += camera->axes[i].pace * camera->axes[i].pace;
    double speed = sqrt(squared), share = nb_share(speed, nb_amount(camera->def.look_ahead_speed));
    return speed > 0 ? share * (1.5 - 0.5 * share * share) / speed : 0;
}

/* ---- Bounds and pixels ------------------------------------------------------------------------------------------ */

/* What the middle of the view may do on one axis. */
typedef struct {
    double low, high, half_view, pixel;
} leeway;

static leeway leeway_on(const nb_camera_def *def, int axis) {
    double half_view = 0.5 * nb_amount(along(def->view_size, axis));
    leeway room = {nb_finite_or(along(def->bounds.min, axis), -FLT_MAX) + half_view,
                   nb_finite_or(along(def->bounds.max, axis), FLT_MAX) - half_view, half_view,
                   nb_amount(def->pixel_size)};
    if (room.low > room.high)
        room.low = room.high = (room.low + room.high) / 2;
    return room;
}

/* A `bias` of 0 rounds down, 0.5 to the nearest, and almost 1 up. */
static double on_pixel(const leeway *room, double position, double bias) {
    return floor((position - room->half_view) / room->pixel + bias) * room->pixel + room->half_view;
}

/* Rounded each on its own, a camera and a target at the same speed step in different frames, and the target flickers
 * by a pixel. So a camera that keeps pace takes the target's steps, within a pixel of its place. It never steps back.
 */
static double next_shown(const leeway *room, const nb_camera_axis *before, const nb_camera_axis *now) {
    if (room->pixel == 0)
        return now->position;
    double moved = now->position - before->position, walked = now->target - before->target;
    double steps = floor(now->target / room->pixel + 0.5) - floor(before->target / room->pixel + 0.5);
    bool keeps_pace = 2 * moved * walked > walked * walked;
    double shown = keeps_pace ? before->shown + steps * room->pixel : on_pixel(room, now->position, 0.5);
    if ((shown - before->shown) * moved <= 0)
        shown = before->shown;
    return nb_between(shown, on_pixel(room, now->position, 0), on_pixel(room, now->position, 0.999));
}

static double view_along(const nb_camera *camera, int axis, float shake) {
    leeway room = leeway_on(&camera->def, axis);
    double view = nb_between(camera->axes[axis].shown + nb_finite_or(shake, 0), room.low, room.high);
    if (room.pixel == 0)
        return view;
    /* A bound within a hundredth of a pixel is on it: a pixel_size such as 0.01 is not exact. */
    return nb_between(on_pixel(&room, view, 0.5), on_pixel(&room, room.low, 0.99), on_pixel(&room, room.high, 0.01));
}

/* ---- The camera ------------------------------------------------------------------------------------------------- */

nb_camera_def nb_camera_defaults(float unit) {
    nb_camera_def def;
    memset(&def, 0, sizeof def);
    def.follow = NB_FOLLOW_SPRING;
    def.rate = 3;
    def.frequency = 3;
    def.dead_zone.min = nb_vec3_of(-0.5 * unit, 0, -0.5 * unit);
    def.dead_zone.max = nb_vec3_of(0.5 * unit, 0, 0.5 * unit);
    def.look_ahead = nb_vec3_of(3 * unit, 0, 3 * unit);
    def.look_ahead_speed = 8 * unit;
    def.look_ahead_frequency = 0.6f;
    def.height_on_landing = true;
    def.fall_limit = 3 * unit;
    def.bounds.min = nb_vec3_of(-FLT_MAX, -FLT_MAX, -FLT_MAX);
    def.bounds.max = nb_vec3_of(FLT_MAX, FLT_MAX, FLT_MAX);
    return def;
}

nb_camera nb_camera_make(nb_camera_def def, nb_vec3 target) {
    nb_camera camera;
    memset(&camera, 0, sizeof camera);
    camera.def = def;
    nb_camera_teleport(&camera, target);
    return camera;
}

void nb_camera_teleport(nb_camera *camera, nb_vec3 target) {
    if (!is_point(target))
        return;
    camera->ground = target.y;
    for (int i = 0; i < 3; i++) {
        nb_camera_axis *axis = &camera->axes[i];
        leeway room = leeway_on(&camera->def, i);
        axis->target = along(target, i);
        axis->zone = axis->trail = drag_zone(&camera->def, i, axis->target, axis->target);
        axis->goal = axis->position = nb_between(axis->zone, room.low, room.high);
        axis->shown = room.pixel > 0 ? on_pixel(&room, axis->position, 0.5) : axis->position;
        axis->velocity = axis->pace = 0;
    }
}

static void follow_goal(nb_follow follow, nb_camera_axis *axis, double goal, const decay *d) {
    if (follow == NB_FOLLOW_SPRING) {
        follow_spring(&axis->position, &axis->velocity, axis->goal, goal, d);
    } else if (follow == NB_FOLLOW_EXPONENTIAL) {
        follow_exponential(&axis->position, axis->goal, goal, d);
        axis->velocity = d->rate * (goal - axis->position); /* for a change to the spring */
    } else {
        axis->position = goal;
        axis->velocity = 0;
    }
    axis->goal = goal;
}

/* Takes the target steadily to a new place. The goal bends on the way, at the zone's edge and with the lead, so this
 * goes in steps of a hundredth of a second. */
static void glide(nb_camera *camera, nb_vec3 target, bool on_ground, double seconds) {
    const nb_camera_def *def = &camera->def;
    const leeway rooms[3] = {leeway_on(def, 0), leeway_on(def, 1), leeway_on(def, 2)};
    int steps = (int)nb_between(ceil(seconds * 100), 1, 100);
    double rate = def->follow == NB_FOLLOW_SPRING ? NB_TAU * nb_amount(def->frequency) : nb_amount(def->rate);
    decay following = decay_over(rate, seconds / steps);
    decay trailing = decay_over(NB_TAU * nb_amount(def->look_ahead_frequency), seconds / steps);
    if (on_ground) /* a landing goes on from the height that the fall had reached */
        camera->ground = height_in_air(camera, camera->axes[1].target);

    for (int left = steps - 1; left >= 0; left--) {
        double remaining = left / (left + 1.0);
        if (on_ground)
            camera->ground = target.y + (camera->ground - target.y) * remaining;
        for (int i = 0; i < 3; i++) {
            nb_camera_axis *axis = &camera->axes[i];
            axis->target = along(target, i) + (axis->target - along(target, i)) * remaining;
            double aim = i != 1 ? axis->target : on_ground ? camera->ground : height_in_air(camera, axis->target);
            double zone = drag_zone(def, i, axis->zone, aim);
            follow_spring(&axis->trail, &axis->pace, axis->zone, zone, &trailing);
            axis->zone = zone;
        }
        double lead = lead_per_pace(camera);
        for (int i = 0; i < 3; i++) {
            nb_camera_axis *axis = &camera->axes[i];
            double goal = axis->zone + lead * axis->pace * nb_amount(along(def->look_ahead, i));
            follow_goal(def->follow, axis, nb_between(goal, rooms[i].low, rooms[i].high), &following);
            axis->position = nb_between(axis->position, rooms[i].low, rooms[i].high); /* the bounds may have moved */
        }
    }
}

void nb_camera_update(nb_camera *camera, nb_vec3 target, bool on_ground, float dt) {
    if (!is_point(target) || nb_amount(dt) == 0)
        return;
    const nb_camera_axis before[3] = {camera->axes[0], camera->axes[1], camera->axes[2]};
    on_ground = on_ground || !camera->def.height_on_landing;
    /* A frame of over a second is a pause, and the target has rested for all but the first second of it. */
    glide(camera, target, on_ground, dt < 1 ? dt : 1);
    if (dt > 1)
        glide(camera, target, on_ground, dt - 1);
    for (int i = 0; i < 3; i++) {
        leeway room = leeway_on(&camera->def, i);
        camera->axes[i].shown = next_shown(&room, &before[i], &camera->axes[i]);
    }
}

nb_vec3 nb_camera_position(const nb_camera *camera) {
    return nb_vec3_of(camera->axes[0].position, camera->axes[1].position, camera->axes[2].position);
}

nb_vec3 nb_camera_view(const nb_camera *camera, nb_vec3 shake) {
    return nb_vec3_of(view_along(camera, 0, shake.x), view_along(camera, 1, shake.y), view_along(camera, 2, shake.z));
}
