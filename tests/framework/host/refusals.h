#ifndef REFUSALS_H
#define REFUSALS_H

/* A GPU takes the launches before OVER_THE_BOUND, and refuses the rest. */
enum {
    AT_THE_BOUND,
    ALL_DYNAMIC,
    ALL_SHARED,
    OVER_THE_BOUND,
    OVER_DYNAMIC,
    OVER_SHARED,
    NO_ROWS,
    TOO_TALL,
    NO_BLOCKS,
    TOO_MANY_THREADS,
    MEMSET_OF_NULL,
    ATTEMPT_COUNT
};

#endif
