/* Finds the words of the decoder's patterns that no trial has. The computing forms need no such
 * search, as their trials are made from the rules themselves. */
#ifndef VOCABULARY_H
#define VOCABULARY_H

#include <stddef.h>

void note_opcodes(const char *ptx);

/* Prints them as TAP comments, and gives their number. */
size_t show_untried_words(void);

#endif
