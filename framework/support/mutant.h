/* What the runner and an executor tell each other under --mutate. Plain data, so that it can be
 * copied between processes. */
#ifndef CT_SUPPORT_MUTANT_H
#define CT_SUPPORT_MUTANT_H

#include <stdbool.h>
#include <stdint.h>

/* The kinds of fault, each with the name that users know it by. */
#define CT_MUTATORS(X)        \
    X(EDGE, "edge")           \
    X(SENSE, "sense")         \
    X(OPERATOR, "operator")   \
    X(CONSTANT, "constant")   \
    X(INDEX, "index")         \
    X(STORE, "store")         \
    X(BARRIER, "barrier")     \
    X(FENCE, "fence")         \
    X(WAIT, "wait")           \
    X(ATOMIC, "atomic")       \
    X(SHUFFLE, "shuffle")     \
    X(LOOP, "loop")           \
    X(PRECISION, "precision") \
    X(WIDTH, "width")

#define CT_MUTATOR_CONSTANT(constant, name) CT_MUTATOR_##constant,
typedef enum { CT_MUTATORS(CT_MUTATOR_CONSTANT) CT_MUTATOR_COUNT } ct_mutator;
#undef CT_MUTATOR_CONSTANT

static inline const char *ct_mutator_name(ct_mutator mutator)
{
#define CT_MUTATOR_NAME(constant, name) name,
    static const char *const names[] = {CT_MUTATORS(CT_MUTATOR_NAME)};
#undef CT_MUTATOR_NAME
    return names[mutator];
}

/* One change to one line of the source, in every copy that the compiler made of it. */
typedef struct {
    /* A hash of the file, the line, the mutator and the variety. */
    uint64_t id;
    char file[1024];
    /* Both count from 1, and the end is just past the statement. */
    int line, column, end_line, end_column;
    ct_mutator mutator;
    /* Tells apart one mutator's changes to one statement, such as "plus"; may be "". */
    char variety[32];
    /* The change, in words. */
    char change[128];
    /* The start of the statement's line. */
    char quote[128];
    /* The reason that a NOMUTATE comment gives, or "". */
    char excuse[256];
    /* What is wrong with such a comment at this statement, or "". */
    char complaint[256];
} ct_mutant;

typedef enum { CT_MUTANT_UNREACHED, CT_MUTANT_REACHED, CT_MUTANT_DIFFERS } ct_mutant_reach;

/* A case launched a kernel that has this mutant. */
typedef struct {
    uint64_t id;
    ct_mutant_reach reach;
} ct_sighting;

/* After a survey an executor appends this to the spool, then the mutants that it has not described
 * before, and then the sightings. */
typedef struct {
    uint64_t entry, mutant_count, sighting_count;
} ct_survey_header;

typedef enum {
    CT_TRIAL_NONE,
    /* The kernels are as they were compiled, and only the outcome is wanted. */
    CT_TRIAL_CONTROL,
    /* They also work out what each mutant would, and note where that differs. */
    CT_TRIAL_SURVEY,
    CT_TRIAL_MUTANT
} ct_trial_kind;

/* How one run of a case is to treat its kernels. */
typedef struct {
    ct_trial_kind kind;
    uint64_t mutant;
    /* After this many in all, a kernel is stopped as if it hung; 0 for no limit. */
    uint64_t most_instructions;
    /* A survey's file descriptor. */
    int spool;
    /* If not 0, one more than the ct_pattern that replaces random floats. */
    int pattern;
} ct_trial;

typedef struct {
    uint64_t instructions;
    /* Of all that the launches left in the buffers that they may write. */
    uint64_t output_hash;
    bool is_spool_lost;
} ct_trial_outcome;

#endif
