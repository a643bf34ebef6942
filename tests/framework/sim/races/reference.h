/* A second race detector, for tests alone: docs/memory-model.md, written out with no thought for
 * speed. Each thread has full vector clocks, and each byte remembers every access. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "sim/machine/events.h"

/* The most that it can follow. There is one allocation, and shared memory is no larger. */
enum { MOST_WORKS = 5, MOST_BLOCKS = 3, MOST_THREADS = 128, MEMORY_BYTES = 1024 };
enum { MOST_WARPS = MOST_THREADS / CT_SIM_WARP };

typedef struct reference reference;

reference *make_reference(bool reports_same_value);
void free_reference(reference *self);
ct_sim_observer reference_observer(reference *self);

/* Before each launch or transfer. Bit N of `after` says that the Nth has ended by then, and of
 * `prerequisites` that it is a dependent launch of the Nth. */
void begin_reference_work(reference *self, unsigned after, unsigned prerequisites);

bool has_found_race(const reference *self);

/* For a race that was found as a block ended: the line of PTX of the access that came too late. */
int line_of_late_use(const reference *self);

#endif
