#include "report/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Gives the length of the UTF-8 character that starts `bytes`, or 0 if none does. */
static size_t decode(const unsigned char *bytes, size_t count, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code > 0xf4 || length > count)
        return 0;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; ++i) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

/* Controls, what some readers take for the end of a line, and what XML forbids. */
static bool is_unprintable(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x2028 || code == 0x2029 ||
           code == 0xfffe || code == 0xffff;
}

static const char *spelling(ct_escape style, uint32_t code)
{
    bool is_json = style == CT_ESCAPE_JSON;
    if (style == CT_ESCAPE_LINE)
        return code == '\t' ? "\t" : code == '\n' ? " " : NULL;
    switch (code) {
    case '"':
        return is_json ? "\\\"" : "&quot;";
    case '\\':
        return is_json ? "\\\\" : NULL;
    case '\n':
        return is_json ? "\\n" : style == CT_ESCAPE_XML_TEXT ? "\n" : "&#10;";
    case '\t':
        return is_json ? "\\t" : "&#9;";
    case '&':
        return is_json ? NULL : "&amp;";
    case '<':
        return is_json ? NULL : "&lt;";
    case '>':
        return is_json ? NULL : "&gt;";
    default:
        return NULL;
    }
}

void ct_write_escaped(FILE *file, ct_escape style, const char *bytes, size_t count)
{
    const unsigned char *text = (const unsigned char *)bytes;
    size_t written = 0;
    for (size_t at = 0; at < count;) {
        uint32_t code;
        size_t length = decode(text + at, count - at, &code);
        const char *special = length ? spelling(style, code) : NULL;
        if (length && !special && !is_unprintable(code)) {
            at += length;
            continue;
        }
        fwrite(text + written, 1, at - written, file);
        if (special) {
            fputs(special, file);
        } else if (length && style == CT_ESCAPE_JSON) {
            fprintf(file, "\\u%04x", (unsigned)code);
        } else {
            fprintf(file, style == CT_ESCAPE_JSON ? "\\\\x%02x" : "\\x%02x", text[at]);
            length = 1;
        }
        written = at += length;
    }
    fwrite(text + written, 1, count - written, file);
}

static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

size_t ct_count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text = next_line(text))
        ++count;
    return count;
}

void ct_write_clipped(FILE *file, const char *prefix, const char *text, size_t head, size_t tail)
{
    size_t count = ct_count_lines(text);
    bool clips = count > head && count - head > tail + 1;
    for (size_t line = 0; line < count; ++line, text = next_line(text)) {
        if (!clips || line < head || line >= count - tail) {
            fputs(prefix, file);
            ct_write_escaped(file, CT_ESCAPE_LINE, text, strcspn(text, "\n"));
            fputc('\n', file);
        } else if (line == head) {
            fprintf(file, "%s[%zu lines left out]\n", prefix, count - head - tail);
        }
    }
}

void ct_write_lines(FILE *file, const char *prefix, const char *text)
{
    ct_write_clipped(file, prefix, text, SIZE_MAX, 0);
}
