/* Which poison each buffer gets. */
#ifndef CT_BUFFERS_POISONS_H
#define CT_BUFFERS_POISONS_H

#include <stdbool.h>
#include <stdint.h>

/* One that no living buffer has, if any is left. */
uint8_t ct_poison_take(uint64_t turn);

/* Whether a buffer that had one poison in a case's first run can have the other in its second. */
bool ct_poison_follows(uint8_t first, uint8_t second);

/* For a copy, which holds whatever poison is left in its original. */
void ct_poison_share(uint8_t poison);
void ct_poison_give(uint8_t poison);

/* A test that reads a fresh buffer learns its poison, and may then use that value on purpose. */
void ct_poison_note_read(uint8_t poison);
bool ct_poison_was_read(uint8_t poison);

#endif
