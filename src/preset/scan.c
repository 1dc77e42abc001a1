#include "preset/scan.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* A field under `warp` is two brackets deep. cJSON reads no longer number. */
enum { MAX_BRACKETS = 2 * NB_MAX_NESTING + 8, LONGEST_NUMBER = 60 };

typedef struct {
    nb_loader *loader;
    const nb_document *document;
    nb_scan *scan;
    const char *at;
    nb_position position; /* of `at` */
    nb_position end;      /* of the last value */
    nb_text path;
    int brackets;
    bool mended; /* the current key or value had an error */
} scanner;

NB_PRINTF(3, 4) static bool fail(scanner *s, nb_position at, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    nb_loader_report(s->loader, s->document, at, s->path.bytes ? s->path.bytes : "", NB_INVALID, message);
    s->mended = true;
    return false;
}

static void advance(scanner *s, size_t count) {
    for (; count > 0; count--, s->at++) {
        if (*s->at == '\n' || (*s->at == '\r' && s->at[1] != '\n'))
            s->position = (nb_position){s->position.line + 1, 1};
        else if ((*s->at & 0xc0) != 0x80)
            s->position.column++;
    }
}

static void emit(scanner *s, const char *json) {
    nb_text_add(&s->scan->json, json);
}

static void pass(scanner *s, size_t count) {
    nb_text_append(&s->scan->json, s->at, count);
    advance(s, count);
}

/* The character at `text`, and its length. */
static uint32_t peek(const char *text, size_t *length) {
    uint32_t c = 0xfffd;
    *length = nb_utf8_decode(text, &c);
    *length += *length == 0;
    return c;
}

static bool is_odd_space(uint32_t c) {
    return c == 0xa0 || (c >= 0x2000 && c <= 0x200f) || c == 0x202f || c == 0x3000 || c == 0xfeff;
}

static bool is_curly_quote(uint32_t c) {
    return (c >= 0x2018 && c <= 0x201f) || c == 0xab || c == 0xbb;
}

static bool skip_space(scanner *s) {
    for (;;) {
        advance(s, strspn(s->at, " \t\r\n"));
        size_t length;
        uint32_t c = peek(s->at, &length);
        if (c == '/' && s->at[1] == '*') {
            const char *end = strstr(s->at + 2, "*/");
            if (!end)
                return fail(s, s->position, "this comment is never closed with */");
            length = (size_t)(end + 2 - s->at);
        } else if (c == '/' && s->at[1] == '/') {
            length = strcspn(s->at, "\r\n");
        } else if (c == '#' && !s->document->setting && (s->at[1] == ' ' || s->position.column == 1)) {
            fail(s, s->position, "a comment starts with //, not with #");
            length = strcspn(s->at, "\r\n");
        } else if (is_odd_space(c)) {
            fail(s, s->position, "an invisible character (U+%04X), as web pages leave them; type a plain space", c);
        } else {
            return !s->loader->stopped;
        }
        advance(s, length);
    }
}

static bool unexpected(scanner *s, const char *wanted) {
    size_t length;
    uint32_t c = peek(s->at, &length);
    if (c == 0)
        return fail(s, s->position, "expected %s, but the text ends", wanted);
    if (c == 0xfffd)
        return fail(s, s->position, "expected %s, but found bytes that are not UTF-8; save the file as UTF-8", wanted);
    if (c < 0x20 || c == 0x7f)
        return fail(s, s->position, "expected %s, but found the control character U+%04X", wanted, c);
    return fail(s, s->position, "expected %s, but found '%.*s'", wanted, (int)length, s->at);
}

/* The value of a \uXXXX escape, or 0. */
static unsigned long escaped_unit(const char *text) {
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u')
        return 0;
    for (int i = 0; i < 4; i++) {
        if (!text[2 + i] || !strchr(DIGITS "abcdefABCDEF", text[2 + i]))
            return 0;
        digits[i] = text[2 + i];
    }
    return strtoul(digits, NULL, 16);
}

/* 0 if cJSON would refuse the escape, or cut the string there. */
static size_t escape_length(const char *text) {
    if (text[1] && strchr("\"\\/bfnrt", text[1]))
        return 2;
    unsigned long unit = escaped_unit(text);
    if ((unit & 0xfc00) == 0xd800)
        return (escaped_unit(text + 6) & 0xfc00) == 0xdc00 ? 12 : 0;
    return unit != 0 && (unit & 0xfc00) != 0xdc00 ? 6 : 0;
}

static void scan_escape(scanner *s, bool quiet) {
    size_t length = escape_length(s->at);
    if (length > 0) {
        pass(s, length);
        return;
    }
    if (!quiet && (escaped_unit(s->at) != 0 || strncmp(s->at, "\\u0000", 6) == 0))
        fail(s, s->position, "%.6s is not a character that text can hold", s->at);
    else if (!quiet)
        fail(s, s->position, "a single backslash; write / or \\\\ instead");
    emit(s, "\\\\");
    advance(s, 1);
}

/* Text that opens with a straight quote may hold curly ones. Only if no straight one ends it do they count. */
static bool ends_string(const char *at, uint32_t opening) {
    size_t length;
    uint32_t c = peek(at, &length);
    if (opening == '"' || opening == '\'')
        return c == opening;
    return c == '"' || is_curly_quote(c);
}

static bool scan_string(scanner *s) {
    nb_position start = s->position, curly = {0};
    size_t length;
    uint32_t opening = peek(s->at, &length);
    if (is_curly_quote(opening))
        fail(s, start, "curly quotes, as word processors type them; use straight ones (\")");
    else if (opening == '\'' && !s->document->setting)
        fail(s, start, "single quotes; use double ones (\")");
    advance(s, length);
    emit(s, "\"");
    bool had_backslash = false;
    while (!ends_string(s->at, opening)) {
        uint32_t c = peek(s->at, &length);
        bool line_ends = c == 0 || c == '\n' || c == '\r';
        if (line_ends && curly.line)
            return fail(s, curly, "a curly quote, as word processors type them; use a straight one (\")");
        if (line_ends)
            return fail(s, start, "this text has no closing quote on its line%s",
                        had_backslash ? "; a single backslash hides the quote after it" : "");
        if (is_curly_quote(c) && !curly.line)
            curly = s->position;
        if (c == '\\') {
            had_backslash = true;
            scan_escape(s, s->mended);
        } else if (c < 0x20 && c != '\t') {
            return unexpected(s, "a closing quote");
        } else {
            emit(s, c == '"' ? "\\" : "");
            pass(s, length);
        }
    }
    peek(s->at, &length);
    advance(s, length);
    emit(s, "\"");
    /* In "noise”: "perlin" the first text seems to end where the second starts. */
    if (curly.line && !strchr(" \t\r\n,:]}/", *s->at))
        return fail(s, curly, "a curly quote, as word processors type them; use a straight one (\")");
    return true;
}

static bool starts_string(const char *at) {
    size_t length;
    return *at == '"' || *at == '\'' || is_curly_quote(peek(at, &length));
}

/* The length of what stands here without quotes. */
static size_t word_length(const scanner *s, bool is_key) {
    const char *stops = is_key ? ":=,[]{}\"' " : s->document->setting ? ",]}" : ":,[]{}\"' ";
    const char *at = s->at;
    for (size_t length;; at += length) {
        uint32_t c = peek(at, &length);
        if (c < 0x20 || (c < 0x80 && strchr(stops, (int)c)) || c == 0xfffd || is_odd_space(c) || is_curly_quote(c))
            break;
        if (c == '/' && (at[1] == '/' || at[1] == '*'))
            break;
    }
    while (at > s->at && at[-1] == ' ')
        at--;
    return (size_t)(at - s->at);
}

static void pass_in_quotes(scanner *s, size_t length) {
    emit(s, "\"");
    for (; length > 0; length--) {
        emit(s, *s->at == '\\' || *s->at == '"' ? "\\" : "");
        pass(s, 1);
    }
    emit(s, "\"");
}

static bool is_json_number(const char *word, size_t length) {
    const char *at = word + (*word == '-');
    size_t digits = strspn(at, DIGITS);
    if (digits == 0 || (digits > 1 && *at == '0'))
        return false;
    at += digits;
    if (*at == '.' && (digits = strspn(at + 1, DIGITS)) > 0)
        at += 1 + digits;
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if ((digits = strspn(exponent, DIGITS)) > 0)
            at = exponent + digits;
    }
    return at == word + length;
}

static void explain_word(scanner *s, const char *word) {
    if (nb_names_equal(word, "true") || nb_names_equal(word, "false"))
        fail(s, s->position, "write true and false in lower case, not %s", word);
    else if (nb_names_equal(word, "nan") || nb_names_equal(word, "inf") || nb_names_equal(word, "infinity"))
        fail(s, s->position, "%s is not a finite number", word);
    else if (strchr(DIGITS "+-.", *word) && strpbrk(word, DIGITS) && !strpbrk(word, "xX/\\"))
        fail(s, s->position, "%s is not a JSON number; write numbers like 8, 0.5, -1 or 1e-3", word);
    else
        fail(s, s->position, "text needs double quotes: \"%s\"", word);
}

static bool scan_word(scanner *s, bool in_object) {
    size_t length = word_length(s, false);
    if (length == 0)
        return unexpected(s, "a value");
    nb_excerpt word = nb_excerpt_of(s->at, length);
    bool is_number = is_json_number(s->at, length);
    size_t decimals = is_number && in_object && s->at[length] == ',' ? strspn(s->at + length + 1, DIGITS) : 0;
    if (decimals > 0) {
        fail(s, s->position, "a number takes a decimal point, not a comma: write %s.%s", word.text,
             nb_excerpt_of(s->at + length + 1, decimals).text);
        pass_in_quotes(s, length + 1 + decimals);
    } else if ((is_number && length <= LONGEST_NUMBER) || strcmp(word.text, "true") == 0 ||
               strcmp(word.text, "false") == 0 || strcmp(word.text, "null") == 0) {
        pass(s, length);
    } else {
        if (!is_number && !s->document->setting)
            explain_word(s, word.text);
        pass_in_quotes(s, length);
    }
    return true;
}

static bool scan_value(scanner *s, nb_position key_at, bool in_object);

static bool scan_member(scanner *s) {
    nb_position key_at = s->position;
    size_t start = s->scan->json.length, length = word_length(s, true);
    s->mended = false;
    if (starts_string(s->at)) {
        if (!scan_string(s))
            return false;
    } else if (length > 0) {
        if (!s->document->setting)
            fail(s, key_at, "a key needs double quotes: \"%s\"", nb_excerpt_of(s->at, length).text);
        pass_in_quotes(s, length);
    } else {
        return unexpected(s, "a key or '}'");
    }
    const nb_text *json = &s->scan->json;
    if (!json->failed)
        nb_text_printf(&s->path, "%s%s", s->brackets > 1 ? "." : "",
                       nb_excerpt_of(json->bytes + start + 1, json->length - start - 2).text);
    if (!skip_space(s))
        return false;
    if (*s->at != ':' && *s->at != '=')
        return unexpected(s, "':' after the key");
    if (*s->at == '=' && !s->document->setting)
        fail(s, s->position, "a key is followed by ':', not by '='");
    advance(s, 1);
    emit(s, ":");
    return skip_space(s) && scan_value(s, key_at, true);
}

static bool scan_item(scanner *s, bool in_object, size_t index) {
    size_t path_length = s->path.length;
    if (!in_object)
        nb_text_printf(&s->path, "%s%zu", s->brackets > 1 ? "." : "", index);
    if (!(in_object ? scan_member(s) : scan_value(s, s->position, false)) || !skip_space(s))
        return false;
    if (*s->at == ',')
        advance(s, 1);
    else if (starts_string(s->at) || (!in_object && *s->at && strchr("[{-" DIGITS, *s->at)))
        fail(s, s->end, "a comma is missing after this value");
    else if (*s->at && *s->at != (in_object ? '}' : ']'))
        return unexpected(s, in_object ? "',' or '}'" : "',' or ']'");
    if (s->path.bytes)
        s->path.bytes[s->path.length = path_length] = 0;
    return true;
}

static bool scan_container(scanner *s) {
    nb_position start = s->position;
    bool is_object = *s->at == '{';
    char closing = is_object ? '}' : ']';
    if (++s->brackets > MAX_BRACKETS)
        return fail(s, start, "this is nested too deeply: the limit is %d levels of fields", NB_MAX_NESTING);
    pass(s, 1);
    for (size_t index = 0;; index++) {
        if (!skip_space(s))
            return false;
        if (*s->at == closing)
            break;
        if (*s->at == 0)
            return fail(s, start, "this '%c' is never closed with '%c'", is_object ? '{' : '[', closing);
        emit(s, index > 0 ? "," : "");
        if (!scan_item(s, is_object, index))
            return false;
    }
    pass(s, 1);
    s->brackets--;
    s->mended = false;
    return true;
}

static bool scan_value(scanner *s, nb_position key_at, bool in_object) {
    if (++s->loader->values_read > NB_MAX_TOTAL_VALUES) {
        fail(s, s->position, "over the limit of %d values in a preset and those it includes", NB_MAX_TOTAL_VALUES);
        s->loader->stopped = true;
        return false;
    }
    nb_error error;
    nb_mark *marks = nb_grow(s->scan->marks, s->scan->mark_count, sizeof *marks, &error);
    if (!marks) {
        nb_loader_out_of_memory(s->loader);
        return false;
    }
    size_t index = s->scan->mark_count++;
    s->scan->marks = marks;
    marks[index] = (nb_mark){key_at, s->position, false};
    s->mended = false;
    bool ok = *s->at == '{' || *s->at == '[' ? scan_container(s)
              : starts_string(s->at)         ? scan_string(s)
                                             : scan_word(s, in_object);
    s->scan->marks[index].refused = s->mended;
    s->end = s->position;
    return ok;
}

static bool scan_text(scanner *s) {
    if (!skip_space(s))
        return false;
    if (!s->document->setting && *s->at == 0)
        return fail(s, s->position, "the file is empty; the smallest preset is {\"noise\": \"simplex\"}");
    if (strncmp(s->at, "```", 3) == 0)
        return fail(s, s->position, "a Markdown code fence; keep only the JSON between the ``` lines");
    if (!s->document->setting && *s->at != '{')
        return unexpected(s, "the '{' that starts a preset");
    if (!scan_value(s, s->position, false))
        return false;
    if (skip_space(s) && *s->at != 0)
        fail(s, s->position, "text after the %s, which ends at line %d, column %d",
             s->document->setting ? "value" : "preset's object", s->end.line, s->end.column - 1);
    return true;
}

bool nb_scan_document(nb_loader *loader, const nb_document *document, nb_scan *scan) {
    scanner s = {.loader = loader, .document = document, .scan = scan, .at = document->text, .position = {1, 1}};
    bool ok = scan_text(&s);
    if (s.path.failed || scan->json.failed)
        nb_loader_out_of_memory(loader);
    nb_text_free(&s.path);
    return ok && !loader->stopped;
}

void nb_scan_free(nb_scan *scan) {
    nb_text_free(&scan->json);
    free(scan->marks);
}
