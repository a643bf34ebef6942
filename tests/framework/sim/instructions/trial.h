/* A trial is a kernel that runs one form of one instruction, and the operands that it runs on. Both
 * follow from the trial's name alone, so a GPU's answer stays good while forms come and go. */
#ifndef TRIAL_H
#define TRIAL_H

#include "sim/instructions/variant.h"
#include "support/text.h"

/* What the PTX manual allows an approximate instruction: the largest of these. */
typedef struct {
    /* NULL if every bit must match. */
    const ct_sim_element *type;
    double absolute, relative, units_in_last_place;
} tolerance;

typedef struct {
    char name[192];
    /* A module with the kernel `trial(inputs, outputs)`. */
    ct_text ptx;
    /* What goes before the kernel. */
    ct_text declarations;
    int blocks, threads;
    /* Each thread has this many 64-bit inputs at %in, and outputs at %out, which start as 0. */
    int input_count, output_count;
    uint64_t *inputs;
    tolerance tolerance;
    /* Whether it runs differently with each set of vector instructions. */
    bool uses_vectors;
    uint64_t random_state;
} trial;

typedef void trial_visitor(trial *it, void *context);

/* Calls `visit` with a trial for every form that the simulator accepts, through the other four. */
void visit_trials(trial_visitor *visit, void *context);
void visit_computing_trials(trial_visitor *visit, void *context);
void visit_memory_trials(trial_visitor *visit, void *context);
void visit_thread_trials(trial_visitor *visit, void *context);
void visit_layout_trials(trial_visitor *visit, void *context);

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The body may use %thread, its index in the block, and %index, its index in the grid. */
CT_PRINTF_(4) trial begin_trial(int blocks, int threads, int input_count, const char *name, ...);
CT_PRINTF_(2) void emit(trial *it, const char *format, ...);
/* These declare a register of 1 (a predicate) to 128 bits, and move it from or to the slots. */
void emit_register(trial *it, const char *name, int bits);
void emit_input(trial *it, const char *name, int bits, int slot);
void emit_output(trial *it, const char *name, int bits);
/* Ends the kernel, visits the trial, and frees it. */
void finish_trial(trial *it, trial_visitor *visit, void *context);

static inline int thread_count(const trial *it)
{
    return it->blocks * it->threads;
}

static inline uint64_t *inputs_of(const trial *it, int thread)
{
    return it->inputs + (size_t)thread * (size_t)it->input_count;
}

static inline size_t output_words(const trial *it)
{
    return (size_t)thread_count(it) * (size_t)it->output_count;
}

uint32_t digest_of(const trial *it, const uint64_t *outputs);

uint64_t draw(trial *it);
void draw_inputs(trial *it);

enum { EDGE_COUNT = 32 };

/* A value for each element of the type, from a list of those where results change their kind. */
uint64_t edge_operand(trial *it, const ct_sim_element *type, int index);
/* Often close to `other`, or to its negative. */
uint64_t random_operand(trial *it, const ct_sim_element *type, uint64_t other);
/* 32 or 64 bits of a matrix. Each warp has numbers of another spread. */
uint64_t matrix_operand(trial *it, const ct_sim_element *type, int warp);

const ct_sim_element *element_named(const char *name);

#endif
