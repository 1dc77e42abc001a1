#include "preset/parser.h"

#include "base/checked.h"
#include "preset/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define CURLY_QUOTE "a curly quote, as word processors type them; use a straight one (\")"

enum { NOT_UTF8 = 0xfffd };

typedef struct {
    nb_loader *loader;
    bool is_setting;
    const char *at;
    nb_position position, end; /* of `at`, and after the last value */
    nb_origin *item;           /* the value that a message is about */
    nb_text text;              /* of the last key or string, without its escapes */
    int depth, mistakes;
} parser;

#define fail(self, at, ...) note_mistake(self, at, nb_loader_format((self)->loader, __VA_ARGS__))

static bool note_mistake(parser *self, nb_position at, const char *message) {
    nb_loader_report(self->loader, self->item, at, NB_INVALID, message);
    self->mistakes++;
    return false;
}

/* A byte that is not UTF-8, as in a comment in an old code page, counts as one character. */
static uint32_t character_at(const char *text) {
    uint32_t c = NOT_UTF8;
    nb_utf8_decode(text, &c);
    return c;
}

static size_t character_length(const char *text) {
    return NB_MAX(nb_utf8_decode(text, &(uint32_t){0}), 1);
}

static void advance(parser *self, size_t bytes) {
    for (const char *end = self->at + bytes; self->at < end; self->at += character_length(self->at)) {
        bool line_ends = *self->at == '\n' || (*self->at == '\r' && self->at[1] != '\n');
        self->position = (nb_position){self->position.line + line_ends, line_ends ? 1 : self->position.column + 1};
    }
}

static void take(parser *self, size_t bytes) {
    nb_text_append(&self->text, self->at, bytes);
    advance(self, bytes);
}

/* Takes a character that so many bytes stand for. */
static void take_as(parser *self, size_t bytes, uint32_t c) {
    int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    uint8_t utf8[4] = {(uint8_t)((more ? 0xff80u >> more : 0) | c >> 6 * more)};
    for (int i = 1; i <= more; i++)
        utf8[i] = (uint8_t)(0x80 | (c >> 6 * (more - i) & 0x3f));
    nb_text_append(&self->text, utf8, (size_t)more + 1);
    advance(self, bytes);
}

static bool is_odd_space(uint32_t c) {
    return c == 0xa0 || (c >= 0x2000 && c <= 0x200f) || c == 0x202f || c == 0x3000 || c == 0xfeff;
}

static bool is_curly_quote(uint32_t c) {
    return (c >= 0x2018 && c <= 0x201f) || c == 0xab || c == 0xbb;
}

static bool is_quote(uint32_t c) {
    return c == '"' || c == '\'' || is_curly_quote(c);
}

static bool skip_space(parser *self) {
    for (;;) {
        advance(self, strspn(self->at, " \t\r\n"));
        const char *at = self->at;
        bool is_hash = *at == '#' && !self->is_setting && (at[1] == ' ' || self->position.column == 1);
        if (is_hash)
            fail(self, self->position, "a comment starts with //, not with #");
        if (is_hash || strncmp(at, "//", 2) == 0) {
            advance(self, strcspn(at, "\r\n"));
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return fail(self, self->position, "this comment is never closed with */");
            advance(self, (size_t)(end + 2 - at));
        } else if (is_odd_space(character_at(at))) {
            fail(self, self->position, "an invisible character (U+%04X), as web pages leave them; type a plain space",
                 character_at(at));
            advance(self, 1);
        } else {
            return !self->loader->stopped;
        }
    }
}

static bool unexpected(parser *self, const char *wanted) {
    uint32_t c = character_at(self->at);
    if (c == 0)
        return fail(self, self->position, "expected %s, but the text ends", wanted);
    if (c == NOT_UTF8)
        return fail(self, self->position, "expected %s, but found bytes that are not UTF-8; save the file as UTF-8",
                    wanted);
    if (c < 0x20 || c == 0x7f)
        return fail(self, self->position, "expected %s, but found the control character U+%04X", wanted, c);
    return fail(self, self->position, "expected %s, but found '%.*s'", wanted, (int)character_length(self->at),
                self->at);
}

/* The value of a \uXXXX escape, or -1. */
static long escaped_unit(const char *text) {
    if (strncmp(text, "\\u", 2) != 0 || strspn(text + 2, DIGITS "abcdefABCDEF") < 4)
        return -1;
    return strtol((char[]){text[2], text[3], text[4], text[5], 0}, NULL, 16);
}

/* A backslash that starts no escape stands for itself. */
static void read_escape(parser *self, bool quiet) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = self->at[1] ? strchr(letters, self->at[1]) : NULL;
    long unit = escaped_unit(self->at);
    if (letter) {
        take_as(self, 2, (uint32_t)meanings[letter - letters]);
    } else if (unit / 1024 == 0xd800 / 1024 && escaped_unit(self->at + 6) / 1024 == 0xdc00 / 1024) {
        take_as(self, 12, (uint32_t)(0x10000 + unit % 1024 * 1024 + escaped_unit(self->at + 6) % 1024));
    } else if (unit > 0 && (unit < 0xd800 || unit > 0xdfff)) {
        take_as(self, 6, (uint32_t)unit);
    } else {
        if (!quiet && unit >= 0)
            fail(self, self->position, "%.6s is not a character that text can hold", self->at);
        else if (!quiet)
            fail(self, self->position, "a single backslash; write / or \\\\ instead");
        take(self, 1);
    }
}

/* Text in straight quotes may hold curly ones. They are blamed only if the text does not end as it should. */
static bool read_string(parser *self) {
    nb_position start = self->position, curly = {0};
    uint32_t opening = character_at(self->at), c;
    int mistakes = self->mistakes;
    const char *hint = "";
    if (is_curly_quote(opening))
        fail(self, start, "curly quotes, as word processors type them; use straight ones (\")");
    else if (opening == '\'' && !self->is_setting)
        fail(self, start, "single quotes; use double ones (\")");
    advance(self, 1);
    while ((c = character_at(self->at)) != opening && !(is_curly_quote(opening) && is_quote(c) && c != '\'')) {
        if (c == 0 || c == '\n' || c == '\r')
            return curly.line ? fail(self, curly, CURLY_QUOTE)
                              : fail(self, start, "this text has no closing quote on its line%s", hint);
        if (c < 0x20 && c != '\t')
            return unexpected(self, "a closing quote");
        if (is_curly_quote(c) && !curly.line)
            curly = self->position;
        if (c == '\\') {
            hint = "; a single backslash hides the quote after it";
            read_escape(self, self->mistakes > mistakes);
        } else if (c == NOT_UTF8 && !self->is_setting) {
            take_as(self, 1, c);
        } else {
            take(self, character_length(self->at));
        }
    }
    advance(self, 1);
    /* In "noise”: "perlin" the first text seems to end where the second starts. */
    return !curly.line || strchr(" \t\r\n,:]}/", *self->at) || fail(self, curly, CURLY_QUOTE);
}

/* The length of what stands here without quotes. */
static size_t word_length(const parser *self, bool is_key) {
    const char *stops = is_key ? ":=,[]{}\"' " : self->is_setting ? ",]}" : ":,[]{}\"' ", *at = self->at;
    for (uint32_t c; (c = character_at(at)) >= 0x20; at += character_length(at))
        if (strchr(stops, *at) || c == NOT_UTF8 || is_odd_space(c) || is_curly_quote(c) ||
            (c == '/' && (at[1] == '/' || at[1] == '*')))
            break;
    while (at > self->at && at[-1] == ' ')
        at--;
    return (size_t)(at - self->at);
}

/* strtod() wants the locale's decimal mark, so the point is moved into the exponent: 0.25 is read as 025e-2. */
bool nb_number_parse(const char *text, size_t length, double *number) {
    const char *start = text + strspn(text, " "), *digits = start + (*start == '-' || *start == '+');
    const char *point = digits + strspn(digits, DIGITS), *fraction = point + (*point == '.');
    int decimals = (int)strspn(fraction, DIGITS);
    char *end = (char *)fraction + decimals, plain[NB_MAX_STRING_BYTES + 32];
    long exponent = (*end == 'e' || *end == 'E') && end[1] > ' ' && end[1] <= '9' ? strtol(end + 1, &end, 10) : 0;
    if ((point == digits && decimals == 0) || end + strspn(end, " ") < text + length || end[-1] > '9' ||
        length > NB_MAX_STRING_BYTES)
        return false;
    snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)(point - start), start, decimals, fraction,
             NB_MAX(exponent, -100000) - decimals);
    *number = strtod(plain, NULL);
    return true;
}

/* JSON has no +1, .5, 5. or 007. */
static bool is_plainly_spelled(const char *number) {
    number += *number == '-';
    size_t whole = strspn(number, DIGITS);
    return whole > 0 && (whole == 1 || *number != '0') && (number[whole] != '.' || strspn(number + whole + 1, DIGITS));
}

static void explain_word(parser *self, const char *word) {
    if (nb_names_equal(word, "true") || nb_names_equal(word, "false"))
        fail(self, self->position, "write true and false in lower case, not %s", word);
    else if (nb_names_equal(word, "nan") || nb_names_equal(word, "inf") || nb_names_equal(word, "infinity"))
        fail(self, self->position, "%s is not a finite number", word);
    else if (strchr(DIGITS "+-.", *word) && strpbrk(word, DIGITS) && !strpbrk(word, "xX/\\"))
        fail(self, self->position, "%s is not a JSON number; write numbers like 8, 0.5, -1 or 1e-3", word);
    else
        fail(self, self->position, "text needs double quotes: \"%s\"", word);
}

static bool starts_text(const parser *self, bool is_key) {
    return is_quote(character_at(self->at)) || word_length(self, is_key) > 0;
}

static void *allocate(parser *self, size_t bytes) {
    nb_error error;
    void *block = self->text.failed ? NULL : nb_arena_allocate(&self->loader->trees, 1, bytes, &error);
    if (!block)
        nb_loader_out_of_memory(self->loader);
    return block;
}

/* What was taken since the last call. */
static char *keep_text(parser *self) {
    char *kept = allocate(self, self->text.length + 1);
    if (kept && self->text.length > 0)
        memcpy(kept, self->text.bytes, self->text.length);
    self->text.length = 0;
    return kept ? kept : self->loader->empty;
}

/* A word that is no number, boolean or null is taken as text. */
static void read_word(parser *self, cJSON *json) {
    size_t length = word_length(self, false);
    nb_excerpt word = nb_excerpt_of(self->at, length);
    bool is_number = is_plainly_spelled(self->at) && nb_number_parse(self->at, length, &json->valuedouble);
    size_t decimals = is_number && json->string && self->at[length] == ',' ? strspn(self->at + length + 1, DIGITS) : 0;
    json->type = is_number && decimals == 0        ? cJSON_Number
                 : strcmp(word.text, "true") == 0  ? cJSON_True
                 : strcmp(word.text, "false") == 0 ? cJSON_False
                 : strcmp(word.text, "null") == 0  ? cJSON_NULL
                                                   : cJSON_String;
    if (decimals > 0)
        fail(self, self->position, "a number takes a decimal point, not a comma: write %s.%s", word.text,
             nb_excerpt_of(self->at + length + 1, decimals).text);
    else if (json->type == cJSON_String && !self->is_setting)
        explain_word(self, word.text);
    (json->type == cJSON_String ? take : advance)(self, length + (decimals > 0) + decimals);
}

static bool read_scalar(parser *self, cJSON *json) {
    int mistakes = self->mistakes;
    json->type = cJSON_String;
    if (!is_quote(character_at(self->at)))
        read_word(self, json);
    else if (!read_string(self))
        return false;
    json->valuestring = json->type == cJSON_String ? keep_text(self) : NULL;
    self->item->refused |= self->mistakes > mistakes;
    return true;
}

/* Makes a value that messages are then about. NULL if there is no room for it. */
static cJSON *begin_item(parser *self, nb_origin origin, char *key) {
    origin.key = key;
    cJSON *json = nb_origin_add(self->loader, origin) ? allocate(self, sizeof *json) : NULL;
    if (!json)
        return NULL;
    *json = (cJSON){.valueint = nb_origin_count(self->loader) - 1, .string = key};
    self->item = nb_origin_of(self->loader, json);
    if (json->valueint < NB_MAX_TOTAL_VALUES)
        return json;
    fail(self, origin.key_at, "over the limit of %d values in a preset and those it includes", NB_MAX_TOTAL_VALUES);
    self->loader->stopped = true;
    return NULL;
}

static bool read_key(parser *self) {
    if (!starts_text(self, true))
        return unexpected(self, "a key or '}'");
    if (is_quote(character_at(self->at)))
        return read_string(self);
    size_t length = word_length(self, true);
    if (!self->is_setting)
        fail(self, self->position, "a key needs double quotes: \"%s\"", nb_excerpt_of(self->at, length).text);
    take(self, length);
    return true;
}

/* Reads as far as the member's value. */
static cJSON *begin_member(parser *self, nb_origin origin) {
    cJSON *json = read_key(self) ? begin_item(self, origin, keep_text(self)) : NULL;
    if (!json || !skip_space(self) || (*self->at != ':' && *self->at != '=' && !unexpected(self, "':' after the key")))
        return NULL;
    if (*self->at == '=' && !self->is_setting)
        fail(self, self->position, "a key is followed by ':', not by '='");
    advance(self, 1);
    if (!skip_space(self))
        return NULL;
    self->item->value_at = self->position;
    return json;
}

/* Goes on to the next value, the closing bracket or the end of the text. */
static bool read_comma(parser *self, nb_origin *holder, bool is_list) {
    if (!skip_space(self))
        return false;
    if (*self->at == 0 || *self->at == (is_list ? ']' : '}'))
        return true;
    if (is_quote(character_at(self->at)) || (is_list && strchr("[{-" DIGITS, *self->at)))
        fail(self, self->end, "a comma is missing after this value");
    else if (*self->at == ',')
        advance(self, 1);
    else
        return unexpected(self, is_list ? "',' or ']'" : "',' or '}'");
    self->item = holder;
    return skip_space(self);
}

static bool read_value(parser *self, cJSON *json);

static bool read_brackets(parser *self, cJSON *json) {
    nb_origin *holder = self->item;
    bool is_list = *self->at == '[';
    char opening = *self->at, closing = is_list ? ']' : '}';
    json->type = is_list ? cJSON_Array : cJSON_Object;
    holder->has_brackets = true;
    if (++self->depth > NB_MAX_BRACKETS)
        return fail(self, self->position, "this is nested too deeply: the limit is %d levels of fields",
                    NB_MAX_NESTING);
    advance(self, 1);
    if (!skip_space(self))
        return false;
    cJSON **link = &json->child;
    for (int index = 0; *self->at && *self->at != closing; index++, link = &(*link)->next) {
        nb_origin origin = {holder->document, self->position, self->position, holder, .index = index};
        *link = is_list ? begin_item(self, origin, NULL) : begin_member(self, origin);
        if (!*link || !read_value(self, *link) || !read_comma(self, holder, is_list))
            return false;
    }
    self->item = holder;
    if (*self->at == 0)
        return fail(self, holder->value_at, "this '%c' is never closed with '%c'", opening, closing);
    advance(self, 1);
    self->depth--;
    return true;
}

static bool read_value(parser *self, cJSON *json) {
    bool is_read = *self->at == '{' || *self->at == '[' ? read_brackets(self, json)
                   : starts_text(self, false)           ? read_scalar(self, json)
                                                        : unexpected(self, "a value");
    self->end = self->position;
    return is_read;
}

/* Finds each key in the table, and takes out the comments, which may hold anything and stand twice. */
static void name_keys(nb_loader *loader, cJSON *json) {
    nb_origin *holder = nb_origin_of(loader, json);
    if (json->valuestring && strlen(json->valuestring) > NB_MAX_STRING_BYTES)
        nb_refuse(loader, json, "this text is over the limit of %d bytes", NB_MAX_STRING_BYTES);
    for (cJSON **link = &json->child, *item; (item = *link) != NULL;) {
        const nb_key *key = item->string ? nb_key_find(item->string) : NULL;
        if (key && key->type == NB_VALUE_IGNORED) {
            if (!holder->comment && item->valuestring && strcmp(key->name, "comment") == 0)
                holder->comment = nb_loader_format(loader, "%s", item->valuestring);
            *link = item->next;
        } else {
            nb_origin_of(loader, item)->name = key ? key->name : NULL;
            name_keys(loader, item);
            link = &item->next;
        }
    }
}

static bool read_document(parser *self, cJSON *root) {
    if (!skip_space(self))
        return false;
    if (*self->at == 0)
        return fail(self, self->position, "the file is empty; the smallest preset is {\"noise\": \"simplex\"}");
    if (strncmp(self->at, "```", 3) == 0)
        return fail(self, self->position, "a Markdown code fence; keep only the JSON between the ``` lines");
    if (!self->is_setting && *self->at != '{')
        return unexpected(self, "the '{' that starts a preset");
    self->item->key_at = self->item->value_at = self->position;
    if (!read_value(self, root))
        return false;
    if (skip_space(self) && *self->at != 0)
        fail(self, self->position, "text after the %s, which ends at line %d, column %d",
             self->is_setting ? "value" : "preset's object", self->end.line, self->end.column - 1);
    return true;
}

const cJSON *nb_parse(nb_loader *loader, const nb_document *document) {
    parser self = {loader, document->setting != NULL, document->text, {1, 1}, .text.host = loader->memory->host};
    cJSON *root = begin_item(&self, (nb_origin){.document = document}, NULL);
    bool is_read = root && read_document(&self, root) && !loader->stopped;
    nb_text_free(&self.text);
    if (is_read)
        name_keys(loader, root);
    return is_read ? root : NULL;
}
