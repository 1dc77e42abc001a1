#include "volume/optical_flow.h"

#include "base/checked.h"

#include <string.h>

typedef float quad __attribute__((vector_size(16)));

/* A pixel's equations are summed over a window of BLURS blurs, which is about a Gaussian with a sigma of 2. */
enum { SMALLEST_SIDE = 8, ROUNDS = 2, BLURS = 8, PICTURES = NB_MOST_FLOW_PICTURES + 1 };
/* How strongly a vector is held to those around it. This decides where there is no pattern, as in clear pixels. */
static const float STIFFNESS = 1e-3f;

/* One level of the pyramid. A quad is a pixel, a vector with two zeros, or a part of a pixel's equations. */
typedef struct {
    int width, height;
    const bool *wraps;
    quad *pictures[PICTURES]; /* the frame comes last */
    quad *flow;               /* in this level's pixels */
} level;

static size_t count_of(const level *self) {
    return (size_t)self->width * (size_t)self->height;
}

static int inside(int at, int side, bool wraps) {
    if ((unsigned)at < (unsigned)side)
        return at;
    return wraps ? (at % side + side) % side : at < 0 ? 0 : side - 1;
}

static int floor_of(float value) {
    int whole = (int)value;
    return whole - ((float)whole > value);
}

static inline quad sample(const level *self, const quad *picture, float x, float y) {
    int left = floor_of(x), top = floor_of(y);
    int x0 = inside(left, self->width, self->wraps[0]), x1 = inside(left + 1, self->width, self->wraps[0]);
    const quad *upper = picture + (size_t)inside(top, self->height, self->wraps[1]) * (size_t)self->width;
    const quad *lower = picture + (size_t)inside(top + 1, self->height, self->wraps[1]) * (size_t)self->width;
    float across = x - (float)left, down = y - (float)top;
    quad above = upper[x0] + across * (upper[x1] - upper[x0]), below = lower[x0] + across * (lower[x1] - lower[x0]);
    return above + down * (below - above);
}

/* With the weights 1, 2, 1 along each axis. */
static void blur(const level *self, const quad *from, quad *spare, quad *to) {
    int width = self->width, height = self->height;
    for (int y = 0; y < height; y++) {
        const quad *row = from + (size_t)y * (size_t)width;
        const quad *above = from + (size_t)inside(y - 1, height, self->wraps[1]) * (size_t)width;
        const quad *below = from + (size_t)inside(y + 1, height, self->wraps[1]) * (size_t)width;
        for (int x = 0; x < width; x++)
            spare[(size_t)y * (size_t)width + (size_t)x] = (above[x] + below[x]) * 0.0625f + row[x] * 0.125f;
    }
    for (int y = 0; y < height; y++, spare += width, to += width) {
        for (int x = 1; x < width - 1; x++)
            to[x] = (spare[x - 1] + spare[x + 1]) + spare[x] * 2;
        for (int x = 0; x < width; x += NB_MAX(width - 1, 1))
            to[x] = (spare[inside(x - 1, width, self->wraps[0])] + spare[inside(x + 1, width, self->wraps[0])]) +
                    spare[x] * 2;
    }
}

static void resize(const level *old, const quad *from, const level *new, quad *to, quad factor) {
    float across = (float)old->width / (float)new->width, down = (float)old->height / (float)new->height;
    for (int y = 0; y < new->height; y++)
        for (int x = 0; x < new->width; x++)
            *to++ = factor * sample(old, from, ((float)x + 0.5f) * across - 0.5f, ((float)y + 0.5f) * down - 0.5f);
}

static float dot(quad a, quad b) {
    quad product = a * b;
    return (product[0] + product[1]) + (product[2] + product[3]);
}

/* The least squares of each pixel, for its whole vector: xx, xy and yy of the matrix, and the right side. */
static void set_up(const nb_flow_problem *problem, const level *self, quad *matrices, quad *sides) {
    int width = self->width, height = self->height;
    for (int y = 0; y < height; y++) {
        size_t row = (size_t)y * (size_t)width, above = (size_t)inside(y - 1, height, self->wraps[1]) * (size_t)width,
               below = (size_t)inside(y + 1, height, self->wraps[1]) * (size_t)width;
        for (int x = 0; x < width; x++) {
            size_t at = row + (size_t)x, left = row + (size_t)inside(x - 1, width, self->wraps[0]),
                   right = row + (size_t)inside(x + 1, width, self->wraps[0]);
            quad flow = self->flow[at], xx = {0}, xy = {0}, yy = {0}, ex = {0}, ey = {0};
            for (int i = 0; i < problem->count; i++) {
                const quad *other = self->pictures[i];
                float time = problem->times[i], half = time > 0 ? 0.5f : -0.5f;
                quad dx = (other[right] - other[left]) * half,
                     dy = (other[below + (size_t)x] - other[above + (size_t)x]) * half;
                quad excess =
                    sample(self, self->pictures[PICTURES - 1], (float)x - time * flow[0], (float)y - time * flow[1]) -
                    other[at];
                excess *= half * 2 / time;
                xx += dx * dx, xy += dx * dy, yy += dy * dy, ex += dx * excess, ey += dy * excess;
            }
            const quad ones = {1, 1, 1, 1};
            quad matrix = matrices[at] = (quad){dot(xx, ones), dot(xy, ones), dot(yy, ones), 0};
            sides[at] = (quad){dot(ex, ones) + matrix[0] * flow[0] + matrix[1] * flow[1],
                               dot(ey, ones) + matrix[1] * flow[0] + matrix[2] * flow[1], 0, 0};
        }
    }
}

static void refine(const nb_flow_problem *problem, const level *self, quad *const spares[3]) {
    const float MOST_STEP = 2;
    quad *matrices = spares[0], *sides = spares[1];
    set_up(problem, self, matrices, sides);
    for (int i = 0; i < BLURS; i++) {
        blur(self, matrices, spares[2], matrices);
        blur(self, sides, spares[2], sides);
    }
    blur(self, self->flow, spares[2], self->flow);
    for (size_t at = 0; at < count_of(self); at++) {
        quad old = self->flow[at], side = sides[at] + STIFFNESS * old;
        double xx = (double)matrices[at][0] + STIFFNESS, xy = matrices[at][1], yy = (double)matrices[at][2] + STIFFNESS;
        double inverse = 1 / NB_MAX(xx * yy - xy * xy, (double)STIFFNESS * STIFFNESS);
        float solved[2] = {(float)((yy * side[0] - xy * side[1]) * inverse),
                           (float)((xx * side[1] - xy * side[0]) * inverse)};
        for (int axis = 0; axis < 2; axis++)
            self->flow[at][axis] = NB_MIN(NB_MAX(solved[axis], old[axis] - MOST_STEP), old[axis] + MOST_STEP);
    }
}

static level smaller(level self) {
    return (level){(self.width + 1) / 2, (self.height + 1) / 2, .wraps = self.wraps};
}

static bool is_last(const level *self) {
    return NB_MIN(self->width, self->height) < 2 * SMALLEST_SIDE;
}

/* `self` has its pictures, and `room` is for its flow and for the levels below it. */
static void solve(const nb_flow_problem *problem, level *self, quad *room, quad *const spares[3]) {
    self->flow = memset(room, 0, count_of(self) * sizeof(quad));
    room += count_of(self);
    if (!is_last(self)) {
        level next = smaller(*self);
        for (int i = 0; i < PICTURES; i++, room += count_of(&next)) {
            if (!self->pictures[i])
                continue;
            blur(self, self->pictures[i], spares[0], spares[1]);
            resize(self, spares[1], &next, next.pictures[i] = room, (quad){1, 1, 1, 1});
        }
        solve(problem, &next, room, spares);
        resize(&next, next.flow, self, self->flow,
               (quad){(float)self->width / (float)next.width, (float)self->height / (float)next.height, 0, 0});
    }
    for (int round = 0; round < ROUNDS; round++)
        refine(problem, self, spares);
}

uint64_t nb_flow_scratch_bytes(nb_extent size) {
    level self = {.width = (int)size.side[0], .height = (int)size.side[1]};
    uint64_t quads = (PICTURES + 4) * (uint64_t)count_of(&self);
    while (!is_last(&self)) {
        self = smaller(self);
        quads += (PICTURES + 1) * (uint64_t)count_of(&self);
    }
    return quads * sizeof(quad);
}

void nb_find_flow(const nb_flow_problem *problem, void *scratch, float *const flow[2]) {
    level top = {(int)problem->size.side[0], (int)problem->size.side[1], .wraps = problem->wraps};
    size_t count = count_of(&top);
    quad *room = scratch, *const spares[3] = {room, room + count, room + 2 * count};
    room += 3 * count;
    for (int i = 0; i < PICTURES; i++, room += count) {
        const uint8_t *bytes = i == PICTURES - 1 ? problem->frame : problem->others[i];
        top.pictures[i] = bytes ? room : NULL;
        for (size_t at = 0; bytes && at < count; at++, bytes += 4) {
            quad pixel = (quad){bytes[0], bytes[1], bytes[2], bytes[3]} * (1.0f / 255);
            room[at] = problem->premultiplies ? pixel * (quad){pixel[3], pixel[3], pixel[3], 1} : pixel;
        }
    }
    solve(problem, &top, room, spares);
    for (size_t at = 0; at < count; at++) {
        flow[0][at] = top.flow[at][0] / (float)top.width;
        flow[1][at] = top.flow[at][1] / (float)top.height;
    }
}
