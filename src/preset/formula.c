#include "preset/formula.h"

#include "preset/hints.h"
#include "preset/parser.h"
#include "preset/values.h"

#include <string.h>

#define DIGITS "0123456789"
enum { LONGEST_NAME = 79 };

// clang-format off
#define FUNCTION(name, function, count) {name, {NB_CALL, NB_##function, .arguments = (count)}, count}
const nb_formula_word nb_formula_words[] = {
    {"x", {NB_PUSH_COORDINATE, .which = 0}, 0}, {"y", {NB_PUSH_COORDINATE, .which = 1}, 0}, {"z", {NB_PUSH_COORDINATE, .which = 2}, 0},
    {"t", {NB_PUSH_COORDINATE, .which = NB_TIME}, 0}, {"v", {.kind = NB_PUSH_SO_FAR}, 0}, {"pi", {NB_PUSH_NUMBER, .number = NB_TURN / 2}, 0},
    FUNCTION("abs", ABS, 1), FUNCTION("sign", SIGN, 1), FUNCTION("floor", FLOOR, 1), FUNCTION("fract", FRACT, 1),
    FUNCTION("mod", MOD, 2), FUNCTION("min", MIN, 2), FUNCTION("max", MAX, 2), FUNCTION("clamp", CLAMP, 3),
    FUNCTION("mix", MIX, 3), FUNCTION("step", STEP, 2), FUNCTION("smoothstep", SMOOTHSTEP, 3),
    FUNCTION("sqrt", SQRT, 1), FUNCTION("pow", POW, 2), FUNCTION("exp", EXP, 1), FUNCTION("log", LOG, 1),
    FUNCTION("sin", SINE, 1), FUNCTION("cos", COSINE, 1), FUNCTION("atan", ATAN, 2),
    {"length", {NB_CALL, NB_LENGTH, .arguments = 3}, 2},
    {0},
};
// clang-format on

typedef struct {
    nb_loader *loader;
    const cJSON *json;
    const nb_formula_names *names;
    const cJSON *params, *fields;
    const char *at;
    int depth;
    nb_text terms;
} reader;

static bool fail(reader *self, const char *at, const char *message) {
    nb_origin *origin = nb_origin_of(self->loader, self->json);
    nb_position place = origin->value_at;
    int column = 1;
    for (const char *before = self->json->valuestring; before < at; before++)
        column += (*before & 0xc0) != 0x80;
    place.column += column;
    if (origin->document->setting || origin->source)
        message = nb_loader_format(self->loader, "%s (at column %d of the formula)", message, column);
    if (!origin->refused)
        nb_loader_report(self->loader, origin, origin->source ? origin->value_at : place, NB_INVALID, message);
    origin->refused = true;
    return false;
}
#define FAIL(self, at, ...) fail(self, at, nb_loader_format((self)->loader, __VA_ARGS__))

static bool push(reader *self, nb_formula_term term) {
    nb_text_append(&self->terms, &term, sizeof term);
    return true;
}

static bool push_number(reader *self, double number) {
    return push(self, (nb_formula_term){NB_PUSH_NUMBER, .number = number});
}

static bool push_operator(reader *self, nb_function function) {
    return push(self, (nb_formula_term){NB_CALL, (int)function, .arguments = 2});
}

static char peek(reader *self) {
    self->at += strspn(self->at, " \t\r\n");
    return *self->at;
}

static bool take(reader *self, char expected) {
    return peek(self) == expected && self->at++;
}

static bool is_letter(char c) {
    return c & 0x80 || c == '_' || (nb_lower_case(c) >= 'a' && nb_lower_case(c) <= 'z') || (c >= '0' && c <= '9');
}

static bool unexpected(reader *self, const char *wanted) {
    size_t length = 1;
    while (peek(self) && (self->at[length] & 0xc0) == 0x80)
        length++;
    if (!*self->at)
        return FAIL(self, self->at, "the formula ends where it needs %s", wanted);
    return FAIL(self, self->at, "expected %s, not \"%.*s\"%s", wanted, (int)length, self->at,
                *self->at == '^'   ? "; write pow(a, b)"
                : *self->at == '%' ? "; write mod(a, b)"
                                   : "");
}

static bool read_sum(reader *self);

/* From the opening bracket to the closing one. */
static bool read_bracket(reader *self, int *arguments) {
    const char *opening = self->at++;
    if (++self->depth > NB_MAX_FORMULA_DEPTH)
        return FAIL(self, opening, "over the limit of %d levels of brackets in a formula", NB_MAX_FORMULA_DEPTH);
    bool is_empty = arguments && peek(self) == ')';
    for (int count = 1; !is_empty; count++) {
        if (!read_sum(self))
            return false;
        if (!arguments || (*arguments = count, !take(self, ',')))
            break;
    }
    self->depth--;
    return take(self, ')') ||
           (*self->at ? unexpected(self, "an operator or \")\"") : fail(self, opening, "this bracket is not closed"));
}

static bool read_call(reader *self, const nb_formula_word *word, const char *start) {
    nb_formula_term call = word->term;
    call.arguments = 0;
    if (peek(self) != '(')
        return FAIL(self, start, "%s is a function; write %s(...)", word->name, word->name);
    if (!read_bracket(self, &call.arguments))
        return false;
    if (call.arguments < word->least_arguments || call.arguments > word->term.arguments)
        return FAIL(self, start, "%s takes %s%d %s, not %d", word->name,
                    word->least_arguments < word->term.arguments ? "2 or " : "", word->term.arguments,
                    word->term.arguments == 1 ? "argument" : "arguments", call.arguments);
    if (call.which == NB_SINE || call.which == NB_COSINE) {
        push_number(self, 1 / NB_TURN);
        push_operator(self, NB_MULTIPLY);
    }
    return push(self, call);
}

static bool read_param(reader *self, const cJSON *param, const char *start) {
    double number;
    bool boolean;
    const cJSON *value = self->names->param(self->names->context, param->string);
    nb_origin_of(self->loader, self->json)->refused |= !value;
    if (value && nb_json_number(value, &number))
        return push_number(self, number);
    return value &&
           (nb_json_boolean(value, &boolean) ? push_number(self, boolean)
                                             : FAIL(self, start, "a formula takes numbers, and the param \"%s\" is %s",
                                                    param->string, nb_describe(self->loader, value)));
}

static bool refuse_name(reader *self, const char *name, const char *start) {
    nb_loader *loader = self->loader;
    const cJSON *fields = self->fields;
    if (*start == '$' && nb_json_named(fields, name))
        return FAIL(self, start, "\"$\" is for params; write a named field without it");
    if (*start == '$')
        return FAIL(self, start, "this file has no param \"%s\"%s", name,
                    nb_hint_of_name(loader, self->params, name, "params"));
    if (nb_json_named(self->params, name))
        return FAIL(self, start, "for the value of a param write $%s", name);
    nb_nearest nearest = {.typed = name};
    for (const cJSON *field = cJSON_IsObject(fields) ? fields->child : NULL; field; field = field->next)
        nb_nearest_offer(&nearest, field->string);
    for (const nb_formula_word *word = nb_formula_words; word->name; word++)
        if (word->least_arguments > 0)
            nb_nearest_offer(&nearest, word->name);
    return self->names->field &&
           FAIL(self, start, "unknown name \"%s\"%s%s%s", name, nearest.best ? "; did you mean " : "",
                nearest.best ? nearest.best : "", nearest.best ? "?" : "");
}

static bool read_word(reader *self, const nb_formula_word *word, const char *start) {
    if (word->least_arguments > 0)
        return read_call(self, word, start);
    if (word->term.kind == NB_PUSH_SO_FAR && self->names->field && !self->names->has_so_far)
        return fail(self, start, "v is the picture so far, so it can stand only in a step");
    return (self->names->field || word->term.kind == NB_PUSH_NUMBER) && push(self, word->term);
}

static const nb_formula_word *word_named(const char *name) {
    const nb_formula_word *word = nb_formula_words;
    while (word->name && !nb_names_equal(word->name, name))
        word++;
    return word->name ? word : NULL;
}

/* A name may hold spaces and hyphens, so the longest run of words that is declared counts. */
static bool read_name(reader *self) {
    const char *start = self->at, *first = start + (*start == '$');
    size_t length = 0, first_word = 0;
    while (length < LONGEST_NAME &&
           (is_letter(first[length]) ||
            (length > 0 && first[length] && strchr(" -", first[length]) && is_letter(first[length + 1]))))
        length++;
    while (first_word < length && is_letter(first[first_word]))
        first_word++;
    char name[LONGEST_NAME + 1] = {0};
    for (memcpy(name, first, length); length >= NB_MAX(first_word, 1); length--) {
        name[length] = 0;
        if (is_letter(first[length]))
            continue;
        self->at = first + length;
        const cJSON *named = nb_json_named(*start == '$' ? self->params : self->fields, name);
        if (named && *start == '$')
            return read_param(self, named, start);
        const nb_formula_word *word = *start != '$' && length == first_word ? word_named(name) : NULL;
        if (word && named && word->least_arguments == 0)
            return FAIL(self, start, "%s is both a word of formulas and a named field; rename the field", word->name);
        if (word && (!named || peek(self) == '('))
            return read_word(self, word, start);
        const nb_field *field = named && self->names->field ? self->names->field(self->names->context, name) : NULL;
        if (named)
            return field && push(self, (nb_formula_term){NB_PUSH_FIELD, .field = field});
    }
    return refuse_name(self, name, start);
}

static bool read_number(reader *self) {
    const char *start = self->at, *end = start + strspn(start, DIGITS ".");
    size_t sign = (*end == 'e' || *end == 'E') && (end[1] == '-' || end[1] == '+');
    if ((*end == 'e' || *end == 'E') && strspn(end + 1 + sign, DIGITS) > 0)
        end += 1 + sign + strspn(end + 1 + sign, DIGITS);
    double number;
    self->at = end;
    if (!nb_number_parse(start, (size_t)(end - start), &number) || !isfinite(number))
        return fail(self, start, "this is no finite number");
    return push_number(self, number);
}

static bool read_factor(reader *self) {
    bool is_negated = false;
    for (; peek(self) == '-' || *self->at == '+'; self->at++)
        is_negated ^= *self->at == '-';
    char c = *self->at;
    bool ok = c == '('                     ? read_bracket(self, NULL)
              : c && strchr(DIGITS ".", c) ? read_number(self)
              : c == '$' || is_letter(c)   ? read_name(self)
                                           : unexpected(self, "a number, a name or \"(\"");
    return ok && (!is_negated || (push_number(self, -1) && push_operator(self, NB_MULTIPLY)));
}

static bool read_product(reader *self) {
    bool ok = read_factor(self);
    while (ok && (peek(self) == '*' || *self->at == '/')) {
        nb_function function = *self->at++ == '*' ? NB_MULTIPLY : NB_DIVIDE;
        ok = read_factor(self) && push_operator(self, function);
    }
    return ok;
}

static bool read_sum(reader *self) {
    bool ok = read_product(self);
    while (ok && (peek(self) == '+' || *self->at == '-')) {
        nb_function function = *self->at++ == '+' ? NB_ADD : NB_SUBTRACT;
        ok = read_product(self) && push_operator(self, function);
    }
    return ok;
}

bool nb_read_formula(nb_loader *loader, const cJSON *json, const nb_formula_names *names, nb_formula *formula) {
    if (!cJSON_IsString(json))
        return nb_refuse(loader, json, "must be text such as \"1 - x\", not %s", nb_describe(loader, json));
    if (strlen(json->valuestring) > NB_MAX_FORMULA_BYTES)
        return nb_refuse(loader, json, "over the limit of %d bytes in a formula", NB_MAX_FORMULA_BYTES);
    reader self = {loader,
                   json,
                   names,
                   nb_json_member(loader, names->root, "params"),
                   nb_json_member(loader, names->root, "fields"),
                   json->valuestring,
                   .terms.host = loader->memory->host};
    bool ok = read_sum(&self) && (!peek(&self) || unexpected(&self, "an operator"));
    formula->count = ok ? self.terms.length / sizeof(nb_formula_term) : 0;
    for (size_t i = 0; i < formula->count; i++)
        nb_loader_count_copy(loader, json);
    if (ok)
        formula->terms = (const void *)nb_loader_keep(loader, &self.terms);
    else
        nb_text_free(&self.terms);
    return ok && !loader->stopped;
}
