#ifndef PLANTED_H
#define PLANTED_H

enum {
    NO_FAULT,
    NO_SYNCTHREADS,
    NO_SYNCWARP,
    DIVERGENT_BARRIER,
    READ_PAST_END,
    LARGEST_TILE,
    TOO_LARGE_TILE
};

/* What a launcher does about an error. */
enum { IGNORES, CLEARS, EXITS, ABORTS };

#endif
