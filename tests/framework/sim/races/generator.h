/* Random programs: a few small launches and transfers, on a few streams. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include "reference.h"

enum {
    MOST_STATEMENTS = 64,
    /* A kernel's first statement is on this line of its PTX, and each has a line. */
    FIRST_LINE = 3,
    /* After each statement the warps meet here, so that their steps interleave. The detectors are
     * not told. */
    HIDDEN_BARRIER = 15
};

typedef struct {
    ct_sim_work place;
    uint64_t after[MOST_WORKS], beside[MOST_WORKS];
    /* The earlier works: that end before it does; that it may start beside; and that have ended
     * before it starts, whatever those do. */
    unsigned predecessors, prerequisites, certain;
    /* All work is settled first. */
    bool follows_settling;
    /* It is a transfer if it has bytes, and otherwise a launch. */
    size_t offset, bytes;
    bool is_write;
    ct_sim_launch launch;
    size_t statement_count;
    char statements[MOST_STATEMENTS][768];
} work;

typedef struct {
    bool reports_same_value;
    size_t work_count;
    work works[MOST_WORKS];
} program;

void generate(program *made, uint64_t seed);

/* A module with one kernel, `random`, whose argument is MEMORY_BYTES of global memory. */
void write_ptx(const work *launch, ct_text *text);

#endif
