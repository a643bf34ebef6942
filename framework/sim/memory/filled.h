/* Large stretches of one byte, whose pages take real memory only once they are written. */
#ifndef CT_SIM_MEMORY_FILLED_H
#define CT_SIM_MEMORY_FILLED_H

#include <stddef.h>
#include <stdint.h>

/* NULL if the host could not hold all of it, beside all others that are mapped. */
void *ct_sim_map_filled(uint8_t byte, size_t bytes);
void ct_sim_unmap_filled(void *memory, size_t bytes);

#endif
