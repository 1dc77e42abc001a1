#include "preset/document.h"

#include "preset/parser.h"
#include "preset/values.h"

#include <string.h>

void nb_document_read(nb_loader *loader, nb_document *document, const char *text, const cJSON *named_by) {
    nb_error error;
    nb_origin file = {.document = document};
    text = text ? text : loader->reader->read(loader->reader->context, document->path, &error);
    if (!text) {
        size_t length = strlen(document->path);
        bool names_file = strncmp(error.message, document->path, length) == 0 && error.message[length] == ':';
        if (named_by && names_file)
            nb_blame(loader, named_by, NB_BLAME_VALUE, error.status, error.message);
        else
            nb_loader_report(loader, &file, file.key_at, error.status, error.message + (names_file ? length + 2 : 0));
    } else if ((loader->bytes_read += strlen(text)) > NB_MAX_TOTAL_BYTES) {
        nb_loader_report(loader, &file, file.key_at, NB_INVALID,
                         "over the limit of 16 MiB for a preset and those it includes");
        loader->stopped = true;
    } else {
        while (strncmp(text, "\xef\xbb\xbf", 3) == 0) /* a byte order mark */
            text += 3;
        document->text = nb_loader_format(loader, "%s", text);
        document->root = document->parsed = nb_parse(loader, document);
    }
}

nb_document *nb_document_add(nb_loader *loader, const char *path) {
    nb_document **link = &loader->documents;
    while (*link)
        link = &(*link)->next;
    *link = nb_loader_allocate(loader, 1, sizeof **link);
    if (*link)
        **link = (nb_document){.path = path, .text = ""};
    return *link;
}

void nb_document_check_version(nb_loader *loader, nb_document *document) {
    const cJSON *json = document->root ? nb_json_member(loader, document->root, "version") : NULL;
    double version;
    if (!json || cJSON_IsNull(json) || !nb_read_number(loader, nb_key_find("version"), json, &version) ||
        version <= NB_PRESET_VERSION)
        return;
    nb_refuse(loader, json, "this preset needs version %.0f of the language, and this noisebake reads version %d",
              version, NB_PRESET_VERSION);
    document->root = NULL;
}

static const char *identity_of(nb_loader *loader, const char *path, const cJSON *named_by) {
    const nb_preset_reader *reader = loader->reader;
    if (!reader->identify)
        return nb_loader_format(loader, "%s", path);
    nb_error error;
    const char *identity = reader->identify(reader->context, path, &error);
    if (!identity)
        nb_blame(loader, named_by, NB_BLAME_VALUE, error.status, error.message);
    return identity ? nb_loader_format(loader, "%s", identity) : NULL;
}

static const nb_document *find_or_read(nb_loader *loader, const char *path, const cJSON *named_by) {
    nb_document *first = loader->documents;
    if (!first->identity)
        first->identity = identity_of(loader, first->path, named_by);
    const char *identity = identity_of(loader, path, named_by);
    if (!identity || !first->identity || loader->stopped)
        return NULL;
    for (const nb_document *document = first; document; document = document->next)
        if (document->identity && strcmp(document->identity, identity) == 0)
            return document;

    nb_document *document = nb_document_add(loader, path);
    if (document) {
        document->identity = identity;
        nb_document_read(loader, document, NULL, named_by);
        nb_document_check_version(loader, document);
    }
    return document;
}

const nb_document *nb_document_include(nb_loader *loader, const cJSON *preset) {
    nb_origin *origin = nb_origin_of(loader, preset);
    const char *path = origin->included || loader->stopped ? NULL : nb_read_input_path(loader, preset);
    if (path)
        origin->included = find_or_read(loader, path, preset);
    return origin->included && origin->included->root ? origin->included : NULL;
}
