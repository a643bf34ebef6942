#include "support/text.h"

#include "support/host_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *ct_reallocate(void *memory, size_t bytes)
{
    void *moved = realloc(memory, bytes ? bytes : 1);
    if (!moved) {
        fprintf(stderr, "cuterion: out of memory for %zu bytes%s\n", bytes,
                ct_address_limit_note());
        abort();
    }
    return moved;
}

static void reserve(ct_text *text, size_t more)
{
    if (text->data && text->length + more < text->capacity)
        return;
    text->capacity = 2 * (text->length + more) + 64;
    text->data = ct_reallocate(text->data, text->capacity);
}

void ct_text_append(ct_text *text, const char *bytes, size_t count)
{
    reserve(text, count);
    if (count)
        memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void ct_text_vprintf(ct_text *text, const char *format, va_list arguments)
{
    char *printed;
    int count = vasprintf(&printed, format, arguments);
    if (count < 0)
        return;
    ct_text_append(text, printed, (size_t)count);
    free(printed);
}

void ct_text_printf(ct_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *ct_text_string(const ct_text *text)
{
    return text->data ? text->data : "";
}

void ct_text_clear(ct_text *text)
{
    text->length = 0;
    if (text->data)
        text->data[0] = '\0';
}

void ct_text_free(ct_text *text)
{
    free(text->data);
    *text = (ct_text){0};
}
