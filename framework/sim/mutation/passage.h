/* The source that a place stands for: the statements that start on its line.
 *
 * nvcc gives one place to all of their instructions, and to many that are its own, such as those
 * that unroll a loop. So an instruction is mutated only if the text has what would lead to it. The
 * text is searched and never interpreted: what it means is in the instructions. */
#ifndef CT_SIM_MUTATION_PASSAGE_H
#define CT_SIM_MUTATION_PASSAGE_H

#include "sim/source.h"

enum { CT_SIM_MOST_SIGNS = 64 };

/* An operator, or a number. */
typedef struct {
    ct_sim_word word;
    /* It has an operand before it, and is no bracket of a template. */
    bool is_binary;
    bool is_number;
    /* The word on that side is a number, or in capitals. */
    bool has_constant_before, has_constant_after;
} ct_sim_sign;

typedef struct {
    const char *file;
    int line, column, end_line, end_column;
    /* With spaces in place of comments. */
    char *code;
    /* From the start of its first line to the end of the file, as it was written. */
    const char *written;
    /* The line before, or NULL. */
    const char *above;
    bool is_loop, is_if;
    ct_sim_sign signs[CT_SIM_MOST_SIGNS];
    size_t sign_count;
} ct_sim_passage;

/* NULL if the file cannot be read, or the place is no statement's. It lasts for ever. */
const ct_sim_passage *ct_sim_passage_at(const ct_sim_place *place);

/* Whether a word is in a list such as "+ += ++". */
bool ct_sim_is_among(ct_sim_word word, const char *list);

/* The passage's binary operator number `index` among those in such a list, or NULL. */
const ct_sim_sign *ct_sim_find_sign(const ct_sim_passage *passage, const char *list, size_t index);
size_t ct_sim_count_signs(const ct_sim_passage *passage, const char *list);

/* Whether the code has any of the list's words, in either case and perhaps inside a longer one. */
bool ct_sim_mentions(const ct_sim_passage *passage, const char *list);

/* The same for the name of a function that it calls. */
bool ct_sim_calls(const ct_sim_passage *passage, const char *list);

#endif
