#include "checks/npy_header.h"

#include <string.h>

/* NumPy's names and letters for each type, on 64-bit Linux. */
static const struct {
    const char *spelling, *names;
} synonyms[] = {
    {"b1", " ? bool bool_ "},
    {"i1", " b byte int8 "},
    {"u1", " B ubyte uint8 "},
    {"i2", " h short int16 "},
    {"u2", " H ushort uint16 "},
    {"i4", " i intc int32 "},
    {"u4", " I uintc uint32 "},
    {"i8", " l q p n int int_ intp long longlong int64 "},
    {"u8", " L Q P N uint uintp ulong ulonglong uint64 "},
    {"f2", " e half float16 "},
    {"f4", " f single float32 "},
    {"f8", " d double float float64 "},
    {"c8", " F csingle complex64 "},
    {"c16", " D cdouble complex complex128 "},
    {"O", " object object_ "},
};

static void append_type(ct_npy_description *self, const char *text, size_t length)
{
    const size_t order = length && strchr("<>|=", *text) ? 1 : 0;
    ct_text word = {0};
    ct_text_printf(&word, " %.*s ", (int)(length - order), text + order);
    const char *spelling = NULL;
    for (size_t row = 0; row < sizeof synonyms / sizeof *synonyms; ++row)
        if (strstr(synonyms[row].names, word.data) && !memchr(text, ' ', length))
            spelling = synonyms[row].spelling;
    ct_text_free(&word);

    const size_t start = self->spelling.length;
    if (spelling)
        ct_text_printf(&self->spelling, "%s", spelling);
    else
        ct_text_printf(&self->spelling, "%.*s", (int)(length - order), text + order);
    spelling = ct_text_string(&self->spelling) + start;
    if (*spelling && *spelling != 'V' && strcmp(spelling + 1, "1") != 0)
        *(*text == '>' ? &self->has_big_endian : &self->has_little_endian) = true;
}

ct_npy_description ct_npy_read_description(const char *text)
{
    ct_npy_description self = {0};
    int depth = 0;
    /* In a struct, the string after a parenthesis is a field's name. */
    bool is_name = false;
    do {
        text += strspn(text, CT_NPY_SPACES ",uL");
        if (*text == '\'' || *text == '"') {
            const char *end = strchr(text + 1, *text);
            if (!end)
                break;
            if (is_name)
                ct_text_printf(&self.spelling, "%.*s:", (int)(end - text - 1), text + 1);
            else
                append_type(&self, text + 1, (size_t)(end - text - 1));
            is_name = false;
            text = end + 1;
        } else if (*text) {
            is_name = *text == '(';
            depth += (strchr("([", *text) != NULL) - (strchr(")]", *text) != NULL);
            const size_t digits = strspn(text, "0123456789"), length = digits ? digits : 1;
            ct_text_printf(&self.spelling, "%.*s%s", (int)length, text, digits ? "x" : "");
            text += length;
        }
    } while (depth > 0 && *text);
    return self;
}
