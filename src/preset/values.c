#include "preset/values.h"

#include "base/checked.h"
#include "base/path.h"
#include "ops/operations.h"
#include "preset/hints.h"
#include "preset/parser.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

_Static_assert(sizeof(nb_blend_mode) == sizeof(int), "a choice is stored as an int");

static bool expected(nb_loader *loader, const cJSON *json, const char *what) {
    return nb_refuse(loader, json, "must be %s, not %s", what, nb_describe(loader, json));
}

static nb_decimal shown(double number) {
    return nb_decimal_of(number, 15);
}

bool nb_json_number(const cJSON *json, double *number) {
    *number = json->valuedouble;
    return cJSON_IsString(json) ? nb_number_parse(json->valuestring, strlen(json->valuestring), number)
                                : cJSON_IsNumber(json);
}

static bool has_decimal_comma(const char *text) {
    text += strspn(text, " +-");
    size_t whole = strspn(text, DIGITS), decimals = text[whole] == ',' ? strspn(text + whole + 1, DIGITS) : 0;
    return decimals > 0 && text[whole + 1 + decimals] == 0;
}

bool nb_is_numeric(const cJSON *json) {
    double number;
    return nb_json_number(json, &number) || (cJSON_IsString(json) && has_decimal_comma(json->valuestring));
}

static bool counts_something(nb_value_type type) {
    return type == NB_VALUE_WHOLE || type == NB_VALUE_SIZE || type == NB_VALUE_GRID || type == NB_VALUE_OCTAVES ||
           type == NB_VALUE_VERSION;
}

static bool check_range(nb_loader *loader, const nb_key *key, const cJSON *json, double number) {
    bool too_low = key->range.above ? number <= key->range.least : number < key->range.least;
    if (key->range.least == key->range.most || (!too_low && number <= key->range.most))
        return true;
    if (too_low && key->range.above)
        return nb_refuse(loader, json, "must be above %s, not %s", shown(key->range.least).text, shown(number).text);
    if (!too_low && counts_something(key->type))
        return nb_refuse(loader, json, "%s is over the limit of %s", shown(number).text, shown(key->range.most).text);
    if (isinf(key->range.most))
        return nb_refuse(loader, json, "must be %s or more, not %s", shown(key->range.least).text, shown(number).text);
    return nb_refuse(loader, json, "must be from %s to %s, not %s", shown(key->range.least).text,
                     shown(key->range.most).text, shown(number).text);
}

bool nb_read_number(nb_loader *loader, const nb_key *key, const cJSON *json, double *number) {
    const char *what = counts_something(key->type) ? "a whole number" : "a number";
    double value;
    if (cJSON_IsArray(json) && key == nb_key_in("frequency", NB_IN_NOISE))
        return nb_refuse(loader, json, "must be one number; \"scale\": [x, y, z] stretches a noise along an axis");
    if (nb_origin_of(loader, json)->refused || !nb_is_numeric(json))
        return expected(loader, json, what);
    if (!nb_json_number(json, &value)) {
        int whole = (int)strcspn(json->valuestring, ",");
        return nb_refuse(loader, json, "a number takes a decimal point, not a comma: write %.*s.%.60s",
                         NB_MIN(whole, 60), json->valuestring, json->valuestring + whole + 1);
    }
    if (!isfinite(value))
        return nb_refuse(loader, json, "this number is too large to be finite");
    if (counts_something(key->type) && value != floor(value))
        return expected(loader, json, what);
    if (!check_range(loader, key, json, value))
        return false;
    *number = value == 0 ? 0 : value; /* without the sign of -0 */
    return true;
}

static bool read_numbers(nb_loader *loader, const nb_key *key, const cJSON *list, double *numbers) {
    bool ok = true;
    for (const cJSON *item = list->child; item; item = item->next)
        ok &= nb_read_number(loader, key, item, numbers++);
    return ok;
}

bool nb_is_list_of(const cJSON *json, int count) {
    return cJSON_IsArray(json) && cJSON_GetArraySize(json) == count;
}

static bool read_triple(nb_loader *loader, const nb_key *key, const cJSON *json, const char *what, double numbers[3]) {
    if (nb_is_list_of(json, 3) || nb_is_list_of(json, 2))
        return read_numbers(loader, key, json, numbers);
    if (!nb_is_numeric(json))
        return expected(loader, json, what);
    if (!nb_read_number(loader, key, json, &numbers[0]))
        return false;
    numbers[1] = numbers[2] = numbers[0];
    return true;
}

static bool read_pair(nb_loader *loader, const nb_key *key, const cJSON *json, double numbers[2]) {
    if (nb_is_list_of(json, 2))
        return read_numbers(loader, key, json, numbers);
    if (key->type == NB_VALUE_SPAN && !cJSON_IsArray(json))
        return nb_read_number(loader, key, json, &numbers[0]) && nb_read_number(loader, key, json, &numbers[1]);
    return expected(loader, json, nb_loader_format(loader, "two numbers, [%s]", key->items));
}

static bool is_word(const cJSON *json, const char *word) {
    return cJSON_IsString(json) && nb_names_equal(json->valuestring, word);
}

bool nb_json_boolean(const cJSON *json, bool *value) {
    *value = cJSON_IsTrue(json) || is_word(json, "true");
    return cJSON_IsBool(json) || *value || is_word(json, "false");
}

static bool read_choice(nb_loader *loader, const nb_key *key, const cJSON *json, void *target) {
    const nb_choice *choice = cJSON_IsString(json) ? nb_choice_find(key->choices, json->valuestring) : NULL;
    if (choice && key->type == NB_VALUE_FORMAT)
        *(nb_voxel_format *)target = nb_voxel_format_from_choice(choice->value);
    else if (choice && key->type == NB_VALUE_OUTPUT_FORMAT)
        nb_choose_output_format(target, choice->value);
    else if (choice)
        *(int *)target = choice->value;
    if (choice)
        return true;
    nb_text names = {.host = loader->memory->host};
    nb_choice_list(key->choices, &names);
    return nb_refuse(loader, json, "must be %s, not %s%s", nb_loader_keep(loader, &names), nb_describe(loader, json),
                     nb_hint_of_choice(loader, key, json));
}

static bool read_whole(nb_loader *loader, const nb_key *key, const cJSON *json, uint32_t *whole) {
    double number = 0;
    if (!nb_read_number(loader, key, json, &number))
        return false;
    *whole = (uint32_t)number;
    return true;
}

static bool read_size(nb_loader *loader, const nb_key *key, const cJSON *json, nb_extent *result) {
    nb_extent size;
    if (!cJSON_IsString(json) || nb_is_numeric(json) || !nb_extent_parse(json->valuestring, &size)) {
        double sides[3] = {1, 1, 1};
        if (!read_triple(loader, key, json, "a whole number, [width, height, depth] or \"WxHxD\"", sides))
            return false;
        size = (nb_extent){{(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]}};
    }
    nb_error error;
    if (!nb_extent_check(size, &error))
        return nb_refuse(loader, json, "%s", error.message);
    *result = size;
    return true;
}

static bool read_grid(nb_loader *loader, const nb_key *key, const cJSON *json, uint32_t grid[2]) {
    const char *rest = cJSON_IsString(json) ? nb_grid_parse(json->valuestring, grid) : NULL;
    double numbers[2] = {1, 1};
    if (rest && !*rest)
        return true;
    bool is_read = read_pair(loader, key, json, numbers);
    for (int axis = 0; axis < 2; axis++)
        grid[axis] = is_read ? (uint32_t)numbers[axis] : 0;
    return is_read;
}

static bool read_scale(nb_loader *loader, const nb_key *key, const cJSON *json, nb_scale *scale) {
    scale->fit = is_word(json, "fit");
    return scale->fit || read_triple(loader, key, json, "a number, a list of two or three, or \"fit\"", scale->factor);
}

/* How many axes the letters name. 0 if there is anything else, or a letter twice. */
static int parse_axes(const cJSON *json, bool axes[3]) {
    static const char letters[] = "xyzXYZ";
    int count = 0;
    axes[0] = axes[1] = axes[2] = false;
    for (const char *at = cJSON_IsString(json) ? json->valuestring : ""; *at; at++) {
        if (strchr(" _-,", *at))
            continue;
        const char *letter = strchr(letters, *at);
        if (!letter || axes[(letter - letters) % 3])
            return 0;
        axes[(letter - letters) % 3] = true;
        count++;
    }
    return count;
}

static bool read_tile(nb_loader *loader, const cJSON *json, bool axes[3]) {
    bool is_boolean = nb_json_boolean(json, &axes[0]);
    axes[1] = axes[2] = axes[0];
    return is_boolean || parse_axes(json, axes) > 0 ||
           expected(loader, json, "true, false, or axis letters such as \"xy\"");
}

static bool read_color(nb_loader *loader, const cJSON *json, uint8_t rgba[4]) {
    const char *digits = cJSON_IsString(json) && *json->valuestring == '#' ? json->valuestring + 1 : "";
    size_t count = strspn(digits, DIGITS "abcdefABCDEF"), width = count > 4 ? 2 : 1;
    if (digits[count] != 0 || (count != 3 && count != 4 && count != 6 && count != 8))
        return expected(loader, json, "a colour, \"#rrggbb\" or \"#rrggbbaa\"");
    rgba[3] = 255;
    for (size_t i = 0; i < count / width; i++) {
        char pair[3] = {digits[i * width], digits[i * width + width - 1], 0};
        rgba[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return true;
}

int nb_check_list(nb_loader *loader, const cJSON *json, int least, int most, const char *items) {
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : -1;
    if (count >= least && count <= most)
        return count;
    nb_refuse(loader, json, "must be a list of %d to %d %s, not %s", least, most, items, nb_describe(loader, json));
    return -1;
}

static bool read_curve(nb_loader *loader, const nb_key *key, const cJSON *json, nb_curve *curve) {
    bool ok = nb_check_list(loader, json, 2, NB_MAX_CURVE_POINTS, "points such as [0.5, 0.2]") > 0;
    double previous = -1;
    for (const cJSON *item = ok ? json->child : NULL; item; item = item->next) {
        double *point = curve->points[curve->count++];
        if (!nb_is_list_of(item, 2))
            expected(loader, item, "a point [in, out], such as [0.5, 0.2]");
        else if (read_numbers(loader, key, item, point) && point[0] <= previous)
            nb_refuse(loader, item->child, "a curve goes from left to right, so this must be above the %s before it",
                      shown(previous).text);
        previous = nb_is_list_of(item, 2) && !nb_origin_of(loader, item->child)->refused ? point[0] : previous;
    }
    return ok;
}

static bool read_colors(nb_loader *loader, const nb_key *key, const cJSON *json, nb_color_stops *colors) {
    bool ok = nb_check_list(loader, json, 2, NB_MAX_STOPS, "stops such as [0.5, \"#ff6000\"]") > 0;
    double previous = 0;
    for (const cJSON *item = ok ? json->child : NULL; item; item = item->next) {
        struct nb_color_stop *stop = &colors->stops[colors->count++];
        if (!nb_is_list_of(item, 2)) {
            expected(loader, item, "a stop such as [0.5, \"#ff6000\"]");
            continue;
        }
        read_color(loader, item->child->next, stop->rgba);
        if (!nb_read_number(loader, key, item->child, &stop->position))
            continue;
        if (stop->position < previous)
            nb_refuse(loader, item->child, "stops go in rising order, but %s comes after %s",
                      shown(stop->position).text, shown(previous).text);
        previous = stop->position;
    }
    return ok;
}

bool nb_read_value(nb_loader *loader, const nb_key *key, const cJSON *json, void *owner) {
    void *target = (char *)owner + key->offset;
    if (nb_origin_of(loader, json)->refused)
        return false;
    switch (key->type) {
    case NB_VALUE_NUMBER:
        return nb_read_number(loader, key, json, target);
    case NB_VALUE_WHOLE:
        return read_whole(loader, key, json, target);
    case NB_VALUE_BOOLEAN:
        return nb_json_boolean(json, target) || expected(loader, json, "true or false");
    case NB_VALUE_CHOICE:
    case NB_VALUE_FORMAT:
    case NB_VALUE_OUTPUT_FORMAT:
        return read_choice(loader, key, json, target);
    case NB_VALUE_PAIR:
    case NB_VALUE_SPAN:
        return read_pair(loader, key, json, target);
    case NB_VALUE_TRIPLE:
        return read_triple(loader, key, json, "a number or a list of two or three", target);
    case NB_VALUE_SCALE:
        return read_scale(loader, key, json, target);
    case NB_VALUE_GRID:
        return read_grid(loader, key, json, target);
    case NB_VALUE_SIZE:
        return read_size(loader, key, json, target);
    case NB_VALUE_AXES:
        return parse_axes(json, target) > 0 || expected(loader, json, "axis letters such as \"xy\"");
    case NB_VALUE_AXIS:
        return parse_axes(json, target) == 1 || expected(loader, json, "one axis, \"x\", \"y\" or \"z\"");
    case NB_VALUE_TILE:
        return read_tile(loader, json, target);
    case NB_VALUE_CURVE:
        return read_curve(loader, key, json, target);
    case NB_VALUE_COLORS:
        return read_colors(loader, key, json, target);
    case NB_VALUE_TEXT:
        return cJSON_IsString(json) || expected(loader, json, "text");
    default:
        return true;
    }
}

/* A list of two leaves z at its default. Every key takes text in place of a number or a boolean, and a default cannot
 * be wrong. */
void nb_read_fallback(nb_loader *loader, const nb_key *key, void *owner) {
    double *numbers = (double *)(void *)((char *)owner + key->offset);
    char *at = (char *)key->fallback;
    if (at && *at == '[' && key->type <= NB_VALUE_COLORS)
        while (*at != ']')
            *numbers++ = (double)strtol(at + 1, &at, 10);
    else if (at)
        nb_read_value(loader, key, &(cJSON){.type = cJSON_String, .valuestring = at}, owner);
}

/* What JSON makes of a single backslash before the first letter of a name. */
static bool check_saved_path(nb_loader *loader, const cJSON *json) {
    static const char characters[] = "\t\n\r\f\b", letters[] = "tnrfb";
    static const char *const names[] = {"a tab", "a line break", "a carriage return", "a form feed", "a backspace"};
    for (const char *at = json->valuestring; *at; at++) {
        const char *escaped = strchr(characters, *at);
        if (escaped)
            return nb_refuse(loader, json, "a single backslash: JSON reads \\%c as %s; write / or \\\\ instead",
                             letters[escaped - characters], names[escaped - characters]);
        if ((unsigned char)*at < 0x20)
            return nb_refuse(loader, json, "a path cannot hold the control character U+%04X", (unsigned)*at);
    }
    return !strstr(json->valuestring, "\xef\xbf\xbd") ||
           nb_refuse(loader, json, "this path is not UTF-8; save the file as UTF-8");
}

static char *read_path(nb_loader *loader, const cJSON *json) {
    if (nb_origin_of(loader, json)->refused || !cJSON_IsString(json) || !*json->valuestring) {
        expected(loader, json, "a path");
        return NULL;
    }
    if (!nb_origin_of(loader, json)->document->setting && !check_saved_path(loader, json))
        return NULL;
    char *path = nb_loader_format(loader, "%s", json->valuestring);
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return path;
}

const char *nb_read_input_path(nb_loader *loader, const cJSON *json) {
    const char *path = read_path(loader, json);
    /* A path that is typed in a shell starts from the shell's folder. */
    const nb_document *document = nb_origin_of(loader, json)->document;
    if (!path || document->setting || nb_path_is_absolute(path))
        return path;
    return nb_loader_format(loader, "%.*s%s", (int)(nb_path_name(document->path) - document->path), document->path,
                            path);
}

/* Windows drops the dots and spaces that end a name, so ".. " counts too. */
static bool climbs(const char *path) {
    for (; *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        if (strncmp(path, "..", 2) == 0 && strspn(path, ". ") == length)
            return true;
        path += length;
    }
    return false;
}

const char *nb_read_output_path(nb_loader *loader, const cJSON *json) {
    const char *path = read_path(loader, json);
    if (!path)
        return NULL;
    bool has_drive = (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
    const char *problem = path[0] == '/' ? "be an absolute path"
                          : has_drive    ? "start with a drive letter"
                          : climbs(path) ? "hold \"..\""
                                         : NULL;
    if (!problem)
        return path;
    nb_refuse(loader, json, "an output stays under --out-dir, so it cannot %s; --out-dir or -o writes elsewhere",
              problem);
    return NULL;
}
