/* The standard streams, and the console that they may lead to. */
#ifndef NB_OS_WIN32_CONSOLE_H
#define NB_OS_WIN32_CONSOLE_H

/* Makes the streams binary, and the console read them as UTF-8 with escape sequences. */
void nb_console_start(void);
/* Leaves the console as it was found. exit() calls this too. */
void nb_console_end(void);

#endif
