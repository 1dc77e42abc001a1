/* The user's desktop. */
#ifndef NB_OS_DESKTOP_H
#define NB_OS_DESKTOP_H

#include "base/error.h"

/* Hands an address to the user's browser, and does not wait for it. */
bool nb_open_in_browser(const char *address, nb_error *error);

/* True after a double click, or a drop on the program's icon: its console was made for it, and closes with it. */
bool nb_started_from_desktop(void);

#endif
