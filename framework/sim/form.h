/* What the decoder asks about an instruction that only computes: it reads registers, writes
 * registers, and touches neither memory nor the flow of control. */
#ifndef CT_SIM_FORM_H
#define CT_SIM_FORM_H

#include <stdbool.h>
#include <stdint.h>

/* Compiles a function for each set of vector instructions, and chooses one at run time. That is
 * before ThreadSanitizer has started, which would crash. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define CT_SIM_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define CT_SIM_VECTORISED
#endif

enum { CT_SIM_WARP = 32, CT_SIM_MOST_OPERANDS = 8 };

/* 32 bits of one register, for each thread of a warp.
 *
 * A 64-bit register is two rows, the low one first, and a 128-bit register is four. A predicate is
 * 0 or ~0. A narrower value lies in the low bits: an operation ignores the rest of its sources,
 * and extends an 8- or 16-bit integer that `cvt` gives to 32 bits, by its type's sign. */
typedef struct {
    _Alignas(64) uint32_t of[CT_SIM_WARP];
} ct_sim_row;

/* `rows` indexes `file`: the rows of each destination, then those of each source, as the operands
 * are written. The carry flag, which is 0 or 1, comes after the other destinations or sources.
 *
 * Only the results of `threads` count, and the caller puts the other threads' back, so an operation
 * may compute all 32, though their sources may hold anything. Any destination row may be any source
 * row too. */
typedef void ct_sim_operation(ct_sim_row *file, const uint32_t *rows, uint32_t detail,
                              uint32_t threads);

/* Which bits of the result depend on a bit of a source. */
typedef enum {
    /* All of that thread's. */
    CT_SIM_FLOW_MIXES,
    /* All of the same 16-bit half of the row, as in f16x2 arithmetic. */
    CT_SIM_FLOW_PAIRS,
    /* That bit and those above it: integer add, sub and neg, and the low half of a product. */
    CT_SIM_FLOW_CARRIES,
    /* That bit alone: xor and not. With AND and OR, a 0 or a 1 on the other side hides it. */
    CT_SIM_FLOW_BITWISE,
    CT_SIM_FLOW_AND,
    CT_SIM_FLOW_OR,
    /* Each bit of the result is 0 or a copy of one, chosen by the `controls`: mov, selp, shifts,
     * prmt, bfe, bfi and cvt between integers without .sat. */
    CT_SIM_FLOW_MOVES,
    /* Those of other threads too: mma and movmatrix. The whole warp runs it together. */
    CT_SIM_FLOW_WARP
} ct_sim_flow;

typedef struct {
    /* 'b', 'u', 's' or 'f', which says how to read a literal; 'p' for a predicate. */
    char kind;
    /* Of the whole register, so 32 for f16x2. */
    uint8_t bits;
} ct_sim_type;

/* An instruction as it is written. A `!` before a predicate is the decoder's business. */
typedef struct {
    /* With its modifiers, in any order that ptxas takes: "add.rn.ftz.f32". */
    const char *opcode;
    int operand_count;
    /* How many registers or literals each operand has: 1, 2 for `p|q`, or those in its braces. */
    uint8_t lengths[CT_SIM_MOST_OPERANDS];
} ct_sim_spelling;

typedef struct {
    ct_sim_operation *run;
    uint32_t detail;
    /* Of the registers of each operand. The first operand is the destination. */
    ct_sim_type types[CT_SIM_MOST_OPERANDS];
    bool reads_carry, writes_carry;
    ct_sim_flow flow;
    /* Bit N is set if operand N chooses bits, or elements, rather than gives them. */
    uint8_t controls;
} ct_sim_form;

/* False for an instruction that the simulator lacks, and for the wrong number of operands. */
bool ct_sim_find_form(const ct_sim_spelling *spelling, ct_sim_form *form);

/* Whether some form has this opcode, and the spelling has more operands than any such. */
bool ct_sim_has_too_many_operands(const ct_sim_spelling *spelling);

/* What `atom` and `red` leave in memory. Only `cas` has a second operand. */
typedef uint64_t ct_sim_atomic(uint64_t old, uint64_t first, uint64_t second, bool is_shared);

/* The commonest, which the machine does without a call. */
ct_sim_atomic ct_sim_add_words;

/* Such as ("add", "f16x2"), or NULL if PTX has no such pair. The machine swaps a b128 itself. */
ct_sim_atomic *ct_sim_find_atomic(const char *operation, const char *type);

/* Which elements of a matrix each thread holds in a `wmma` fragment. */
typedef struct {
    /* Of the matrix as `wmma.load` or `wmma.store` sees it. */
    int row_count, column_count;
    /* Elements fill the registers in order, from the low bits up. */
    int element_count, element_bits;
    struct {
        uint8_t row, column;
    } places[128][CT_SIM_WARP];
} ct_sim_fragment;

/* Such as ('a', "m16n16k16", "f16", true); a `matrix` of 'c' serves for D too. */
bool ct_sim_find_fragment(char matrix, const char *shape, const char *type, bool is_row_major,
                          ct_sim_fragment *fragment);

#endif
