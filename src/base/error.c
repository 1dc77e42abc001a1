#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void nb_error_set(nb_error *error, nb_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void nb_error_prefix(nb_error *error, const char *place) {
    nb_error cause = *error;
    nb_error_set(error, cause.status, "%.1000s: %s", place, cause.message);
}
