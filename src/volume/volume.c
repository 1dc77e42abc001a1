#include "volume/volume.h"

#include "base/checked.h"

#include <inttypes.h>
#include <string.h>

const nb_choice nb_contents[] = {
    {"data", NB_HOLDS_DATA, "plain numbers, such as masks, heights and distances"},
    {"color", NB_HOLDS_COLOR, "an sRGB colour, with its opacity in alpha"},
    {"colour", NB_HOLDS_COLOR, NULL},
    {"normal", NB_HOLDS_NORMAL, "a normal map, whose vectors have unit length"},
    {"vector", NB_HOLDS_VECTOR, "directions along the volume's axes, from -1 to 1"},
    {"flow", NB_HOLDS_FLOW, "directions across the picture as it is seen, from -1 to 1"},
    {0},
};

bool nb_extent_equal(nb_extent a, nb_extent b) {
    return memcmp(a.side, b.side, sizeof a.side) == 0;
}

bool nb_extent_check(nb_extent size, nb_error *error) {
    static const char *const names[3] = {"width", "height", "depth"};
    for (int axis = 0; axis < 3; axis++) {
        if (size.side[axis] == 0)
            return nb_fail(error, NB_INVALID, "%s is 0; a side is 1 to %d", names[axis], NB_MAX_SIDE);
        if (size.side[axis] > NB_MAX_SIDE)
            return nb_fail(error, NB_INVALID, "%s %u is over the limit of %d", names[axis], size.side[axis],
                           NB_MAX_SIDE);
    }
    if (nb_extent_voxels(size) > NB_MAX_VOXELS)
        return nb_fail(error, NB_INVALID, "%ux%ux%u is over the limit of 2^33 (%" PRIu64 ") voxels", size.side[0],
                       size.side[1], size.side[2], NB_MAX_VOXELS);
    return true;
}

static bool parse_side(const char **text, uint32_t *side) {
    const char *at = *text + strspn(*text, " "), *start = at;
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = NB_MIN(number * 10 + (uint64_t)(*at - '0'), UINT32_MAX);
    *side = (uint32_t)number;
    *text = at + strspn(at, " ");
    return at != start;
}

static bool skip_times_sign(const char **text) {
    size_t length = **text == 'x' || **text == 'X' ? 1 : strncmp(*text, "\xc3\x97", 2) == 0 ? 2 : 0;
    *text += length;
    return length > 0;
}

bool nb_extent_parse(const char *text, nb_extent *size) {
    if (!parse_side(&text, &size->side[0]))
        return false;
    size->side[1] = size->side[2] = size->side[0];
    return *text == 0 || (skip_times_sign(&text) && parse_side(&text, &size->side[1]) && skip_times_sign(&text) &&
                          parse_side(&text, &size->side[2]) && *text == 0);
}

int nb_level_count(nb_extent size) {
    int count = 1;
    for (uint32_t bits = size.side[0] | size.side[1] | size.side[2]; bits > 1; bits >>= 1)
        count++;
    return count;
}

nb_extent nb_level_extent(nb_extent size, int level) {
    for (int axis = 0; axis < 3; axis++)
        size.side[axis] = NB_MAX(size.side[axis] >> level, 1);
    return size;
}

const char *nb_grid_parse(const char *text, uint32_t grid[2]) {
    for (int axis = 0; axis < 2; axis++) {
        if (axis == 1 && (*text++ | 0x20) != 'x')
            return NULL;
        for (grid[axis] = 0; *text >= '0' && *text <= '9' && grid[axis] <= NB_MAX_SIDE; text++)
            grid[axis] = 10 * grid[axis] + (uint32_t)(*text - '0');
        if (grid[axis] < 1 || grid[axis] > NB_MAX_SIDE)
            return NULL;
    }
    return text;
}
