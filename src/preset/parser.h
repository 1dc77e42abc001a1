/* JSON as people write it, with comments and trailing commas, read in one pass into a tree whose values know where they
 * stand. A common slip, such as curly quotes, is reported and read as it was meant, so that the rest is still checked.
 */
#ifndef NB_PRESET_PARSER_H
#define NB_PRESET_PARSER_H

#include "preset/loader.h"

/* The tree lasts while the preset is read, and lacks the keys that are comments. NULL if a mistake hides the rest. A
 * setting may leave out its quotes, which a shell would eat. */
const cJSON *nb_parse(nb_loader *loader, const nb_document *document);

/* A decimal number, such as "0.5", " +.5 " or "1e-3", whatever the locale. */
bool nb_number_parse(const char *text, size_t length, double *number);

#endif
