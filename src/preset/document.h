/* The files of a preset, each read once. Their keys are checked later. */
#ifndef NB_PRESET_DOCUMENT_H
#define NB_PRESET_DOCUMENT_H

#include "preset/loader.h"

/* Adds an empty document to the loader. NULL if memory ran out. */
nb_document *nb_document_add(nb_loader *loader, const char *path);

/* Leaves document->root NULL after an error. Without `text`, the loader's reader is asked for it. `named_by` is
 * the `preset` key that asks for the file, or NULL. */
void nb_document_read(nb_loader *loader, nb_document *document, const char *text, const cJSON *named_by);

/* Leaves document->root NULL if the file is written in a newer language, whose keys would all look like mistakes. */
void nb_document_check_version(nb_loader *loader, nb_document *document);

/* The file that a `preset` key names, read once however often it is named. NULL after an error. */
const nb_document *nb_document_include(nb_loader *loader, const cJSON *preset);

#endif
