#include "preset/values.h"

#include "base/checked.h"
#include "base/path.h"
#include "preset/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

_Static_assert(sizeof(nb_blend_mode) == sizeof(int), "a choice is stored as an int");

static bool expected(nb_loader *loader, nb_node *node, const char *what) {
    return nb_refuse(loader, node, "must be %s, not %s", what, nb_describe(node).text);
}

/* Decimal numbers only: strtod() alone would take "0x10" and "nan". */
static bool parse_number(const char *text, double *number) {
    text += strspn(text, " ");
    char *end;
    *number = strtod(text, &end);
    return end > text && (size_t)(end - text) <= strspn(text, DIGITS "+-.eE") && end[strspn(end, " ")] == 0;
}

static bool has_decimal_comma(const char *text) {
    text += strspn(text, " +-");
    size_t whole = strspn(text, DIGITS), decimals = text[whole] == ',' ? strspn(text + whole + 1, DIGITS) : 0;
    return decimals > 0 && text[whole + 1 + decimals] == 0;
}

bool nb_is_numeric(const nb_node *node) {
    double number;
    return node->type == NB_JSON_NUMBER ||
           (node->type == NB_JSON_STRING && (parse_number(node->string, &number) || has_decimal_comma(node->string)));
}

static bool counts_something(nb_value_type type) {
    return type == NB_VALUE_WHOLE || type == NB_VALUE_SIZE || type == NB_VALUE_OCTAVES || type == NB_VALUE_VERSION;
}

static bool check_range(nb_loader *loader, const nb_key *key, nb_node *node, double number) {
    const nb_range *range = &key->range;
    bool too_low = range->above ? number <= range->least : number < range->least;
    if (!too_low && number <= range->most)
        return true;
    if (too_low && range->above)
        return nb_refuse(loader, node, "must be above %.15g, not %.15g", range->least, number);
    if (!too_low && counts_something(key->type))
        return nb_refuse(loader, node, "%.15g is over the limit of %.15g", number, range->most);
    if (isinf(range->most))
        return nb_refuse(loader, node, "must be %.15g or more, not %.15g", range->least, number);
    return nb_refuse(loader, node, "must be from %.15g to %.15g, not %.15g", range->least, range->most, number);
}

bool nb_read_number(nb_loader *loader, const nb_key *key, nb_node *node, double *number) {
    const char *what = counts_something(key->type) ? "a whole number" : "a number";
    double value = node->number;
    if (node->refused || !nb_is_numeric(node))
        return expected(loader, node, what);
    if (node->type == NB_JSON_STRING && !parse_number(node->string, &value)) {
        nb_excerpt mended = nb_excerpt_of(node->string, strlen(node->string));
        char *comma = strchr(mended.text, ',');
        if (comma)
            *comma = '.';
        return nb_refuse(loader, node, "a number takes a decimal point, not a comma: write %s", mended.text);
    }
    if (!isfinite(value))
        return nb_refuse(loader, node, "this number is too large to be finite");
    if (counts_something(key->type) && value != floor(value))
        return expected(loader, node, what);
    if (!check_range(loader, key, node, value))
        return false;
    *number = value == 0 ? 0 : value; /* without the sign of -0 */
    return true;
}

static bool read_numbers(nb_loader *loader, const nb_key *key, const nb_node *list, double *numbers) {
    bool ok = true;
    for (nb_node *item = list->first; item; item = item->next)
        ok &= nb_read_number(loader, key, item, numbers++);
    return ok;
}

static bool is_list_of(const nb_node *node, size_t count) {
    return node->type == NB_JSON_LIST && node->count == count;
}

static bool read_triple(nb_loader *loader, const nb_key *key, nb_node *node, const char *what, double numbers[3]) {
    if (is_list_of(node, 3))
        return read_numbers(loader, key, node, numbers);
    if (!nb_is_numeric(node))
        return expected(loader, node, what);
    if (!nb_read_number(loader, key, node, &numbers[0]))
        return false;
    numbers[1] = numbers[2] = numbers[0];
    return true;
}

static bool read_pair(nb_loader *loader, const nb_key *key, nb_node *node, double numbers[2]) {
    bool rising = key->type == NB_VALUE_RISING;
    if (!is_list_of(node, 2))
        return expected(loader, node, rising ? "two numbers, [black, white]" : "two numbers, [low, high]");
    if (!read_numbers(loader, key, node, numbers))
        return false;
    return !rising || numbers[0] < numbers[1] ||
           nb_refuse(loader, node, "black (%.15g) must be below white (%.15g); \"invert\" turns a field over",
                     numbers[0], numbers[1]);
}

static bool is_word(const nb_node *node, const char *word) {
    return node->type == NB_JSON_STRING && nb_names_equal(node->string, word);
}

static bool parse_boolean(const nb_node *node, bool *value) {
    *value = node->type == NB_JSON_BOOLEAN ? node->number != 0 : is_word(node, "true");
    return node->type == NB_JSON_BOOLEAN || *value || is_word(node, "false");
}

static bool read_choice(nb_loader *loader, const nb_key *key, nb_node *node, int *value) {
    const nb_choice *choice = node->type == NB_JSON_STRING ? nb_choice_find(key->choices, node->string) : NULL;
    if (choice) {
        *value = choice->value;
        return true;
    }
    const char *nearest = node->type == NB_JSON_STRING ? nb_choice_nearest(key->choices, node->string) : NULL;
    nb_text message = {0};
    nb_choice_list(key->choices, &message);
    nb_text_printf(&message, ", not %s", nb_describe(node).text);
    if (nearest)
        nb_text_printf(&message, "; did you mean \"%s\"?", nearest);
    if (message.failed)
        nb_loader_out_of_memory(loader);
    else
        nb_refuse(loader, node, "must be %s", message.bytes);
    nb_text_free(&message);
    return false;
}

static bool read_format(nb_loader *loader, const nb_key *key, nb_node *node, nb_voxel_format *format) {
    int value;
    if (!read_choice(loader, key, node, &value))
        return false;
    *format = nb_voxel_format_from_choice(value);
    return true;
}

static bool read_whole(nb_loader *loader, const nb_key *key, nb_node *node, uint32_t *whole) {
    double number = 0;
    if (!nb_read_number(loader, key, node, &number))
        return false;
    *whole = (uint32_t)number;
    return true;
}

static bool read_size(nb_loader *loader, const nb_key *key, nb_node *node, nb_extent *result) {
    nb_extent size;
    if (node->type != NB_JSON_STRING || nb_is_numeric(node) || !nb_extent_parse(node->string, &size)) {
        double sides[3] = {0};
        if (!read_triple(loader, key, node, "a whole number, [width, height, depth] or \"WxHxD\"", sides))
            return false;
        size = (nb_extent){{(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]}};
    }
    nb_error error;
    if (!nb_extent_check(size, &error))
        return nb_refuse(loader, node, "%s", error.message);
    *result = size;
    return true;
}

static bool read_scale(nb_loader *loader, const nb_key *key, nb_node *node, nb_scale *scale) {
    scale->fit = is_word(node, "fit");
    return scale->fit || read_triple(loader, key, node, "a number, a list of three, or \"fit\"", scale->factor);
}

/* How many axes the letters name. 0 if there is anything else, or a letter twice. */
static int parse_axes(const nb_node *node, bool axes[3]) {
    static const char letters[] = "xyzXYZ";
    int count = 0;
    axes[0] = axes[1] = axes[2] = false;
    for (const char *at = node->type == NB_JSON_STRING ? node->string : ""; *at; at++) {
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

static bool read_tile(nb_loader *loader, nb_node *node, bool axes[3]) {
    if (!parse_boolean(node, &axes[0]))
        return parse_axes(node, axes) > 0 || expected(loader, node, "true, false, or axis letters such as \"xy\"");
    axes[1] = axes[2] = axes[0];
    return true;
}

bool nb_read_value(nb_loader *loader, const nb_key *key, nb_node *node, void *owner) {
    void *target = (char *)owner + key->offset;
    if (node->refused)
        return false;
    switch (key->type) {
    case NB_VALUE_NUMBER:
        return nb_read_number(loader, key, node, target);
    case NB_VALUE_WHOLE:
        return read_whole(loader, key, node, target);
    case NB_VALUE_BOOLEAN:
        return parse_boolean(node, target) || expected(loader, node, "true or false");
    case NB_VALUE_CHOICE:
        return read_choice(loader, key, node, target);
    case NB_VALUE_FORMAT:
        return read_format(loader, key, node, target);
    case NB_VALUE_PAIR:
    case NB_VALUE_RISING:
        return read_pair(loader, key, node, target);
    case NB_VALUE_TRIPLE:
        return read_triple(loader, key, node, "a number or a list of three", target);
    case NB_VALUE_SCALE:
        return read_scale(loader, key, node, target);
    case NB_VALUE_SIZE:
        return read_size(loader, key, node, target);
    case NB_VALUE_AXES:
        return parse_axes(node, target) > 0 || expected(loader, node, "axis letters such as \"xy\"");
    case NB_VALUE_AXIS:
        return parse_axes(node, target) == 1 || expected(loader, node, "one axis, \"x\", \"y\" or \"z\"");
    case NB_VALUE_TILE:
        return read_tile(loader, node, target);
    default:
        return true;
    }
}

bool nb_read_color(nb_loader *loader, nb_node *node, uint8_t rgba[4]) {
    const char *digits = node->type == NB_JSON_STRING && *node->string == '#' ? node->string + 1 : "";
    size_t count = strspn(digits, DIGITS "abcdefABCDEF"), width = count > 4 ? 2 : 1;
    if (digits[count] != 0 || (count != 3 && count != 4 && count != 6 && count != 8))
        return expected(loader, node, "a colour, \"#rrggbb\" or \"#rrggbbaa\"");
    rgba[3] = 255;
    for (size_t i = 0; i < count / width; i++) {
        char pair[3] = {digits[i * width], digits[i * width + width - 1], 0};
        rgba[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return true;
}

/* What JSON makes of a single backslash before the first letter of a name. */
static bool check_saved_path(nb_loader *loader, nb_node *node) {
    static const struct {
        char character, letter;
        const char *name;
    } escapes[] = {{'\t', 't', "a tab"},
                   {'\n', 'n', "a line break"},
                   {'\r', 'r', "a carriage return"},
                   {'\f', 'f', "a form feed"},
                   {'\b', 'b', "a backspace"}};
    for (const char *at = node->string; *at; at++) {
        for (size_t i = 0; i < NB_COUNT(escapes); i++)
            if (*at == escapes[i].character)
                return nb_refuse(loader, node, "a single backslash: JSON reads \\%c as %s; write / or \\\\ instead",
                                 escapes[i].letter, escapes[i].name);
        if ((unsigned char)*at < 0x20)
            return nb_refuse(loader, node, "a path cannot hold the control character U+%04X", (unsigned)*at);
    }
    return !strstr(node->string, NB_REPLACEMENT_CHARACTER) ||
           nb_refuse(loader, node, "this path is not UTF-8; save the file as UTF-8");
}

static char *read_path(nb_loader *loader, nb_node *node) {
    if (node->refused || node->type != NB_JSON_STRING || !*node->string) {
        expected(loader, node, "a path");
        return NULL;
    }
    if (!node->document->setting && !check_saved_path(loader, node))
        return NULL;
    char *path = nb_loader_copy(loader, node->string);
    for (char *at = path; at && (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return path;
}

const char *nb_read_input_path(nb_loader *loader, nb_node *node) {
    const char *path = read_path(loader, node);
    /* A path that is typed in a shell starts from the shell's folder. */
    if (!path || node->document->setting)
        return path;
    nb_error error;
    return nb_loader_adopt(loader, nb_path_beside(node->document->path, path, &error));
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

const char *nb_read_output_path(nb_loader *loader, nb_node *node) {
    const char *path = read_path(loader, node);
    if (!path)
        return NULL;
    bool has_drive = (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
    const char *problem = path[0] == '/' ? "be an absolute path"
                          : has_drive    ? "start with a drive letter"
                          : climbs(path) ? "hold \"..\""
                                         : NULL;
    if (!problem)
        return path;
    nb_refuse(loader, node, "an output stays under --out-dir, so it cannot %s; --out-dir or -o writes elsewhere",
              problem);
    return NULL;
}
