/* Writing a test's text so that it stays text. A byte that a format cannot hold, or that is not
 * UTF-8, is written as \xNN. */
#ifndef CT_REPORT_ESCAPE_H
#define CT_REPORT_ESCAPE_H

#include <stdio.h>

typedef enum {
    /* One line of a terminal or of TAP. */
    CT_ESCAPE_LINE,
    CT_ESCAPE_JSON,
    CT_ESCAPE_XML_TEXT,
    CT_ESCAPE_XML_ATTRIBUTE
} ct_escape;

void ct_write_escaped(FILE *file, ct_escape style, const char *bytes, size_t count);

/* Writes each line of a text after a prefix. */
void ct_write_lines(FILE *file, const char *prefix, const char *text);

/* As ct_write_lines, but only the first `head` and last `tail` lines of a longer text. */
void ct_write_clipped(FILE *file, const char *prefix, const char *text, size_t head, size_t tail);

size_t ct_count_lines(const char *text);

#endif
