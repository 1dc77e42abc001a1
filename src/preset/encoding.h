/* A text file as editors save it, turned into UTF-8. */
#ifndef NB_PRESET_ENCODING_H
#define NB_PRESET_ENCODING_H

#include "base/text.h"

#define NB_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* Takes UTF-8, and UTF-16 with a byte order mark. Other bytes become U+FFFD, so that a comment in an old code page does
 * no harm. What is not text at all is NB_INVALID. */
bool nb_decode_text(const unsigned char *bytes, size_t size, nb_text *text, nb_error *error);

#endif
