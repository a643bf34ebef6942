/* What a dependent launch sees, as it starts before the kernels ahead of it have ended.
 *
 * The device runs one launch at a time, so those run first and keep the bytes that they overwrite.
 * Each warp of the dependent then uses the kept bytes until it has waited, whenever its turn comes:
 * it reads stale data, and what it writes is lost under the earlier kernel's write. */
#ifndef CT_SIM_RUNTIME_OVERLAP_H
#define CT_SIM_RUNTIME_OVERLAP_H

#include <stdbool.h>
#include <stddef.h>

/* A launch overlaps no more than this many; older ones have ended. */
enum { CT_RUNTIME_MOST_OVERLAPPED = 8 };

/* The writes that a launch cannot see yet, oldest first. Starts as {0}. */
typedef struct {
    struct ct_runtime_changes *of[CT_RUNTIME_MOST_OVERLAPPED];
    size_t count;
} ct_runtime_unseen;

/* These two go around a launch. The second turns `unseen` into what its dependents cannot see. */
void ct_runtime_begin_overlap(ct_runtime_unseen *unseen, bool has_dependents);
void ct_runtime_end_overlap(void);

void ct_runtime_add_unseen(ct_runtime_unseen *unseen, const ct_runtime_unseen *more);
void ct_runtime_release_unseen(ct_runtime_unseen *unseen);

#endif
