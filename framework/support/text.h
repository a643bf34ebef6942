/* A string that grows. Running out of memory ends the process with a message. */
#ifndef CT_SUPPORT_TEXT_H
#define CT_SUPPORT_TEXT_H

#include <cuterion/internal/common.h>

#include <stdarg.h>

/* Starts as {0}. */
typedef struct {
    char *data;
    size_t length, capacity;
} ct_text;

void ct_text_append(ct_text *text, const char *bytes, size_t count);
CT_PRINTF_(2) void ct_text_printf(ct_text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void ct_text_vprintf(ct_text *text, const char *format,
                                                           va_list arguments);

/* Never NULL. */
const char *ct_text_string(const ct_text *text);
void ct_text_clear(ct_text *text);
void ct_text_free(ct_text *text);

/* realloc for the framework's own small tables: it does not return on failure. */
void *ct_reallocate(void *memory, size_t bytes);

#endif
