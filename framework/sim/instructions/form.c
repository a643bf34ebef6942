/* Finds the rule for an instruction, remembers it, and runs rules one thread at a time. */
#include "sim/form.h"

#include "sim/instructions/pattern.h"
#include "sim/instructions/rule.h"
#include "sim/instructions/vectors.h"
#include "sim/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1024, MOST_SOURCES = 4 };

const ct_sim_rule *const ct_sim_rules[] = {ct_sim_move_rules,       ct_sim_integer_rules,
                                           ct_sim_bit_rules,        ct_sim_comparison_rules,
                                           ct_sim_float_rules,      ct_sim_approximate_rules,
                                           ct_sim_conversion_rules, ct_sim_matrix_rules,
                                           ct_sim_video_rules,      NULL};

typedef struct known_form {
    struct known_form *next_in_bucket;
    ct_sim_spelling spelling;
    ct_sim_vectors vectors;
    ct_sim_form form;
    ct_sim_variant variant;
    ct_sim_scalar *scalar;
    char opcode[];
} known_form;

/* A form's `detail` is its variant's number, and its position here. */
static CT_SIM_LIST(known_form *) known;
static known_form *buckets[BUCKETS];

static uint64_t extended(uint64_t value, char kind, int bits)
{
    if (kind == 's' || kind == 'p')
        return (uint64_t)((int64_t)(value << (64 - bits)) >> (64 - bits));
    return value & ct_sim_low_bits(bits);
}

/* With `bits`, only that many of each source count, from bit `first` up. */
static uint64_t apply(const known_form *it, const uint64_t *sources, int first, int bits,
                      ct_sim_values *values)
{
    uint64_t *const slots[MOST_SOURCES] = {&values->a, &values->b, &values->c, &values->d};
    for (int i = 0; i < MOST_SOURCES && i + 1 < it->spelling.operand_count; i++) {
        ct_sim_type type = it->form.types[i + 1];
        *slots[i] = extended(sources[i] >> first, type.kind, bits ? bits : type.bits);
    }
    return it->scalar(values);
}

static void run_each_thread(ct_sim_row *file, const uint32_t *rows, uint32_t detail,
                            uint32_t threads)
{
    const known_form *it = known.items[detail];
    const ct_sim_form *form = &it->form;
    ct_sim_type result_type = form->types[0];
    bool has_two_rows = result_type.bits == 64 || it->spelling.lengths[0] == 2;
    for (; threads; threads &= threads - 1) {
        int thread = __builtin_ctz(threads);
        const uint32_t *row = rows + 1 + has_two_rows + form->writes_carry;
        uint64_t sources[MOST_SOURCES] = {0}, result;
        for (int i = 1; i < it->spelling.operand_count; i++) {
            sources[i - 1] = file[*row++].of[thread];
            if (form->types[i].bits == 64)
                sources[i - 1] |= (uint64_t)file[*row++].of[thread] << 32;
        }
        ct_sim_values values = {.variant = &it->variant,
                                .carry = form->reads_carry && file[*row].of[thread] & 1};
        if (form->flow == CT_SIM_FLOW_PAIRS) {
            result = apply(it, sources, 0, 16, &values) & 0xffff;
            result |= apply(it, sources, 16, 16, &values) << 16;
        } else {
            result = apply(it, sources, 0, 0, &values);
        }
        result = extended(result, result_type.kind, result_type.bits);
        file[rows[0]].of[thread] = (uint32_t)result;
        if (has_two_rows)
            file[rows[1]].of[thread] =
                result_type.bits == 64 ? (uint32_t)(result >> 32) : -(uint32_t)values.second;
        if (form->writes_carry)
            file[rows[1 + has_two_rows]].of[thread] = values.carry;
    }
}

static const char *next_word(const char *word)
{
    word += strcspn(word, " ");
    return word + (*word == ' ');
}

void ct_sim_count_operands(const ct_sim_rule *rule, ct_sim_spelling *spelling)
{
    spelling->operand_count = 0;
    for (const char *word = rule->operands; *word && strcmp(word, "carry") != 0;
         word = next_word(word)) {
        const char *end = word + strcspn(word, "* ");
        spelling->lengths[spelling->operand_count++] =
            *end == '*' ? (uint8_t)strtol(end + 1, NULL, 10) : 1;
    }
}

static bool have_same_operands(const ct_sim_spelling *a, const ct_sim_spelling *b)
{
    return a->operand_count == b->operand_count &&
           memcmp(a->lengths, b->lengths, (size_t)a->operand_count) == 0;
}

static const ct_sim_rule *find_rule(const ct_sim_spelling *spelling)
{
    for (const ct_sim_rule *const *list = ct_sim_rules; *list; list++) {
        for (const ct_sim_rule *rule = *list; rule->pattern; rule++) {
            if (!ct_sim_pattern_fits(rule->pattern, spelling->opcode))
                continue;
            ct_sim_spelling asked;
            ct_sim_count_operands(rule, &asked);
            if (have_same_operands(&asked, spelling))
                return rule;
        }
    }
    return NULL;
}

bool ct_sim_has_too_many_operands(const ct_sim_spelling *spelling)
{
    bool is_known = false;
    for (const ct_sim_rule *const *list = ct_sim_rules; *list; list++) {
        for (const ct_sim_rule *rule = *list; rule->pattern; rule++) {
            if (!ct_sim_pattern_fits(rule->pattern, spelling->opcode))
                continue;
            ct_sim_spelling asked;
            ct_sim_count_operands(rule, &asked);
            if (asked.operand_count >= spelling->operand_count)
                return false;
            is_known = true;
        }
    }
    return is_known;
}

static ct_sim_type type_of(const char *word, const ct_sim_variant *variant)
{
    bool is_wide = *word == 'w';
    const ct_sim_element *element = is_wide || *word == '1' ? variant->types[0]
                                    : *word == '2'          ? variant->types[1]
                                                   : ct_sim_find_element(word, strcspn(word, "* "));
    return (ct_sim_type){element->kind, (uint8_t)(element->bits * element->count << is_wide)};
}

static known_form *learn(const ct_sim_spelling *spelling, ct_sim_vectors vectors)
{
    const ct_sim_rule *rule = find_rule(spelling);
    if (!rule)
        return NULL;
    size_t opcode_bytes = strlen(spelling->opcode) + 1;
    known_form *it = ct_sim_zeros(sizeof *it + opcode_bytes);
    it->spelling = *spelling;
    it->spelling.opcode = memcpy(it->opcode, spelling->opcode, opcode_bytes);
    it->vectors = vectors;
    it->variant = ct_sim_read_variant(it->opcode);
    it->scalar = rule->scalar;

    ct_sim_operation *faster = ct_sim_find_vector_operation(spelling, vectors);
    it->form = (ct_sim_form){.run = faster      ? faster
                                    : rule->run ? rule->run
                                                : run_each_thread,
                             .detail = ct_sim_number_variant(&it->variant),
                             .writes_carry = ct_sim_has(&it->variant, CT_SIM_CC),
                             .flow = rule->flow,
                             .controls = rule->controls};
    const char *word = rule->operands;
    for (int i = 0; i < spelling->operand_count; i++, word = next_word(word))
        it->form.types[i] = type_of(word, &it->variant);
    it->form.reads_carry = *word != '\0';
    assert(it->form.detail == known.count);
    *CT_SIM_ADD(known) = it;
    return it;
}

bool ct_sim_find_form(const ct_sim_spelling *spelling, ct_sim_form *form)
{
    uint32_t hash = 0;
    for (const char *letter = spelling->opcode; *letter; letter++)
        hash = hash * 31 + (uint8_t)*letter;
    ct_sim_vectors vectors = ct_sim_vectors_in_use();
    known_form **link = &buckets[hash % BUCKETS];
    while (*link &&
           !((*link)->vectors == vectors && strcmp((*link)->opcode, spelling->opcode) == 0 &&
             have_same_operands(&(*link)->spelling, spelling)))
        link = &(*link)->next_in_bucket;
    if (!*link)
        *link = learn(spelling, vectors);
    if (*link)
        *form = (*link)->form;
    return *link != NULL;
}
