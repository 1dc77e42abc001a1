#include "format/label.h"

#include "base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    size_t offset;
} marks[] = {
    {"rows=up", offsetof(nb_label, rows_go_up)},
    {"y=up", offsetof(nb_label, y_goes_up)},
    {"light=linear", offsetof(nb_label, is_linear)},
    {"alpha=premultiplied", offsetof(nb_label, is_premultiplied)},
};

/* By the bits of the axes that do not tile. */
static const nb_choice tilings[] = {{"yz", 1, ""}, {"xz", 2, ""}, {"z", 3, ""},    {"xy", 4, ""},
                                    {"y", 5, ""},  {"x", 6, ""},  {"none", 7, ""}, {0}};

static void add_word(char *text, const char *key, const char *value) {
    size_t length = strlen(text);
    snprintf(text + length, NB_LABEL_BYTES - length, "%s%s%s", length ? " " : "", key, value);
}

const char *nb_label_format(nb_label label, char text[NB_LABEL_BYTES]) {
    const uint32_t *side = label.size.side;
    *text = 0;
    if (side[0])
        snprintf(text, NB_LABEL_BYTES, "size=%ux%ux%u", side[0], side[1], side[2]);
    if (label.layout) {
        add_word(text, "format=", nb_voxel_format_name(label.format));
        add_word(text, "layout=", nb_choice_name(nb_layouts, (int)label.layout));
    }
    if (label.content)
        add_word(text, "content=", nb_choice_name(nb_contents, (int)label.content));
    if (label.untiled)
        add_word(text, "tile=", nb_choice_name(tilings, (int)label.untiled));
    for (size_t i = 0; i < NB_COUNT(marks); i++)
        if (*((const char *)&label + marks[i].offset))
            add_word(text, marks[i].word, "");
    char number[32];
    snprintf(number, sizeof number, "%u", label.padding);
    if (label.padding)
        add_word(text, "padding=", number);
    snprintf(number, sizeof number, "%u.%04u", label.motion_scale / NB_MOTION_UNIT,
             label.motion_scale % NB_MOTION_UNIT);
    if (label.motion_scale)
        add_word(text, "motion_scale=", number);
    return text;
}

/* 0 if the word has another key, or a value that this release does not know. */
static int choice_in(const char *word, const char *key, const nb_choice *choices) {
    const nb_choice *choice = strncmp(word, key, strlen(key)) == 0 ? nb_choice_find(choices, word + strlen(key)) : NULL;
    return choice ? choice->value : 0;
}

static void read_number(const char *word, const char *key, double unit, uint32_t *number) {
    double value = strncmp(word, key, strlen(key)) == 0 ? unit * strtod(word + strlen(key), NULL) : 0;
    if (value > 0 && value < INT32_MAX)
        *number = (uint32_t)(value + 0.5);
}

static bool parse_word(const char *word, nb_label *label) {
    int value;
    for (size_t i = 0; i < NB_COUNT(marks); i++)
        if (strcmp(word, marks[i].word) == 0)
            *((char *)label + marks[i].offset) = true;
    if ((value = choice_in(word, "format=", nb_voxel_formats)))
        label->format = nb_voxel_format_from_choice(value);
    if ((value = choice_in(word, "layout=", nb_layouts)))
        label->layout = (nb_layout)value;
    if ((value = choice_in(word, "content=", nb_contents)))
        label->content = (nb_content_type)value;
    if ((value = choice_in(word, "tile=", tilings)))
        label->untiled = (unsigned)value;
    read_number(word, "padding=", 1, &label->padding);
    read_number(word, "motion_scale=", NB_MOTION_UNIT, &label->motion_scale);
    return strncmp(word, "size=", strlen("size=")) != 0 || nb_extent_parse(word + strlen("size="), &label->size);
}

bool nb_label_parse(const char *text, nb_label *label, nb_error *error) {
    char word[NB_LABEL_BYTES];
    bool is_whole = true;
    *label = (nb_label){0};
    for (size_t length; is_whole && (length = strcspn(text, " \r\n")) > 0;
         text += length + strspn(text + length, " ")) {
        snprintf(word, sizeof word, "%.*s", (int)NB_MIN(length, sizeof word), text);
        is_whole = parse_word(word, label);
    }
    return (is_whole && *nb_label_format(*label, word)) ||
           nb_fail(error, NB_INVALID,
                   "the label \"" NB_LABEL_KEY "\" is damaged: it does not give a size or a content");
}
