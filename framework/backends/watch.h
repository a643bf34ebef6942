/* What a backend that watches every access of a kernel can be told and asked. Those that cannot
 * watch share unwatched.c, so callers need not ask which backend they have.
 *
 * Each address is on the device, and each question is asked after ct_backend_finish. */
#ifndef CT_BACKENDS_WATCH_H
#define CT_BACKENDS_WATCH_H

#include "support/text.h"

#include <stdint.h>

/* Whether the backend follows undefined values. If not, only poison shows what was never written.
 */
bool ct_watch_follows_undefined(void);

/* The calls of memory.h leave defined bytes, but for ct_memory_copy, which carries their state
 * along. So bytes that stand for no value, such as poison, are marked after they are set. */
void ct_watch_mark(const void *device, size_t bytes, bool is_defined);

/* The offset of the first byte of a range that holds an undefined value, or `bytes`. */
size_t ct_watch_find_undefined(const void *device, size_t bytes);

/* The bits of one byte that are undefined. */
uint8_t ct_watch_undefined_bits(const void *device);

/* Appends where an undefined byte's value arose. False, with nothing appended, if no kernel ever
 * wrote the byte. */
bool ct_watch_explain_undefined(const void *device, ct_text *text);

/* Appends the line and the thread that last wrote a byte. False if that is not known. */
bool ct_watch_explain_last_write(const void *device, ct_text *text);

/* Until the case ends, excuses findings, or only races, at "FILE:LINE" or in a function. The text
 * is free for other use as soon as this returns. */
void ct_watch_excuse(const char *place, bool is_for_races);

/* How many findings were excused since the last call. */
size_t ct_watch_take_excused(void);

#endif
