#include "preset/encoding.h"

#include "base/checked.h"

#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

static void add_character(nb_text *text, uint32_t c) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    if (c == BYTE_ORDER_MARK && text->length == 0)
        return;
    size_t length = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    unsigned char bytes[4];
    for (size_t i = length - 1; i > 0; i--, c >>= 6)
        bytes[i] = (unsigned char)(0x80 | (c & 0x3f));
    bytes[0] = (unsigned char)(leads[length] | c);
    nb_text_append(text, bytes, length);
}

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void add_utf16(const unsigned char *bytes, size_t size, nb_text *text) {
    bool big_endian = bytes[0] == 0xfe;
    for (size_t i = 0; i + 2 <= size; i += 2) {
        uint32_t c = utf16_unit(bytes + i, big_endian);
        uint32_t next = i + 4 <= size ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if ((c & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            c = 0x10000 + ((c & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        add_character(text, (c & ~0x7ffu) == 0xd800 ? REPLACEMENT : c);
    }
    if (size % 2 != 0)
        add_character(text, REPLACEMENT);
}

static void add_utf8(const unsigned char *bytes, size_t size, nb_text *text) {
    for (size_t i = 0; i < size;) {
        size_t plain = 0;
        while (i + plain < size && bytes[i + plain] < 0x80)
            plain++;
        nb_text_append(text, bytes + i, plain);
        i += plain;
        if (i == size)
            break;
        char window[5] = {0};
        memcpy(window, bytes + i, NB_MIN(size - i, 4));
        uint32_t c = REPLACEMENT;
        size_t length = nb_utf8_decode(window, &c);
        add_character(text, c);
        i += NB_MAX(length, 1);
    }
}

static bool starts_with(const unsigned char *bytes, size_t size, const char *start, size_t length) {
    return size >= length && memcmp(bytes, start, length) == 0;
}

bool nb_decode_text(const unsigned char *bytes, size_t size, nb_text *text, nb_error *error) {
    if (starts_with(bytes, size, "\xff\xfe\0\0", 4) || starts_with(bytes, size, "\0\0\xfe\xff", 4))
        return nb_fail(error, NB_INVALID, "this is UTF-32; save it as UTF-8");
    if (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])
        return nb_fail(error, NB_INVALID, "this looks like UTF-16 without a byte order mark; save it as UTF-8");
    if (starts_with(bytes, size, "\xff\xfe", 2) || starts_with(bytes, size, "\xfe\xff", 2))
        add_utf16(bytes, size, text);
    else
        add_utf8(bytes, size, text);
    if (!nb_text_check(text, error))
        return false;
    if (strlen(text->bytes) != text->length)
        return nb_fail(error, NB_INVALID, "this is not a preset: it holds zero bytes, so it is not text");
    return true;
}
