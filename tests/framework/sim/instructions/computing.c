/* A trial for each form of each rule: every pair of edge operands, and as many random ones. */
#include "trial.h"

#include "sim/instructions/pattern.h"
#include "sim/instructions/rule.h"
#include "sim/instructions/vectors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EDGE_PAIRS = EDGE_COUNT * EDGE_COUNT, MOST_INPUTS = 40 };

/* From the PTX manual's notes on each instruction. */
static const struct {
    const char *pattern;
    double absolute, relative, units_in_last_place;
} tolerances[] = {
    {"div approx|full ftz? f32", .units_in_last_place = 2},
    {"rcp approx ftz? f32", .units_in_last_place = 1},
    {"sqrt approx ftz? f32", .relative = 0x1p-23},
    {"rsqrt approx ftz? f32", .relative = 1.0717 * 0x1p-23},
    {"sin|cos approx ftz? f32", .absolute = 1.4142 * 0x1p-21},
    {"lg2 approx ftz? f32", .absolute = 0x1p-22, .relative = 0x1p-22},
    {"ex2 approx ftz? f32", .units_in_last_place = 2},
    {"ex2 approx f16|f16x2", .relative = 1.0717 * 0x1p-10},
    {"ex2 approx ftz bf16|bf16x2", .relative = 0x1p-7},
    {"tanh approx f32", .relative = 0x1p-11},
    {"tanh approx f16|f16x2", .absolute = 1.009 * 0x1p-11},
    {"tanh approx bf16|bf16x2", .absolute = 0x1p-8},
    /* The manual gives no bound for these: one unit in the last of the digits that are computed. */
    {"rcp|rsqrt approx ftz f64", .units_in_last_place = 0x1p32},
    {"rsqrt approx f64", .units_in_last_place = 1},
};

typedef struct {
    ct_sim_spelling spelling;
    ct_sim_form form;
    ct_sim_variant variant;
    /* The last operand if it must be a literal, as lop3's table and mma.sp's selector; else -1. */
    int literal;
} subject;

static bool is_named(const subject *of, const char *name)
{
    size_t length = strlen(name);
    return strncmp(of->spelling.opcode, name, length) == 0 && of->spelling.opcode[length] == '.';
}

static tolerance tolerance_of(const subject *of)
{
    for (size_t i = 0; i < sizeof tolerances / sizeof *tolerances; i++)
        if (ct_sim_pattern_fits(tolerances[i].pattern, of->spelling.opcode))
            return (tolerance){of->variant.types[0], tolerances[i].absolute, tolerances[i].relative,
                               tolerances[i].units_in_last_place};
    return (tolerance){0};
}

static const ct_sim_element *element_of(const subject *of, int operand)
{
    const ct_sim_element *const *types = of->variant.types;
    if (of->variant.k && operand > 3)
        return element_named("b32");
    if (of->variant.k && types[2])
        return types[operand];
    if (of->variant.k)
        return operand == 3 ? types[1] : element_named("f16");
    ct_sim_type type = of->form.types[operand];
    for (int i = 3; i >= 0; i--)
        if (types[i] && types[i]->kind == type.kind &&
            types[i]->bits * types[i]->count == type.bits)
            return types[i];
    char name[8];
    snprintf(name, sizeof name, "b%d", type.bits);
    return element_named(type.kind == 'p' ? "pred" : name);
}

/* Keeps operands where PTX defines the result, or bounds its error. */
static void restrict_operands(const subject *of, uint64_t *inputs)
{
    if (is_named(of, "fns")) {
        inputs[1] %= 32;
        inputs[2] = inputs[2] % 41 - 20;
    }
    uint64_t magnitude = ct_sim_magnitude(&ct_sim_f32, inputs[0]), two_pi = 0x40c90fda;
    if ((is_named(of, "sin") || is_named(of, "cos")) && magnitude > two_pi &&
        magnitude < ct_sim_infinity(&ct_sim_f32))
        inputs[0] = inputs[0] - magnitude + two_pi - magnitude % (1 << 24);
}

/* Eight pairs of places. A tf32 takes two that are neighbours; some forms need them in order. */
static uint64_t draw_metadata(trial *it, const subject *of)
{
    static const uint8_t pairs[] = {0x4, 0xe, 0x8, 0x9, 0xc, 0xd, 0x1, 0x2, 0x3, 0x6, 0x7, 0xb};
    const size_t count = of->variant.types[1]->bits == 32           ? 2
                         : strstr(of->spelling.opcode, "::ordered") ? 6
                                                                    : COUNT(pairs);
    uint64_t metadata = 0;
    for (int at = 0; at < 32; at += 4)
        metadata |= (uint64_t)pairs[draw(it) % count] << at;
    return metadata;
}

static void fill_inputs(trial *it, const subject *of, const ct_sim_element *const *elements,
                        int count)
{
    bool is_short = thread_count(it) < EDGE_PAIRS;
    int edge_threads = count == 1 ? EDGE_COUNT : thread_count(it) / 2;
    for (int thread = 0; thread < thread_count(it); thread++) {
        uint64_t *inputs = inputs_of(it, thread);
        for (int slot = 0; slot < count; slot++) {
            const ct_sim_element *type = elements[slot];
            if (of->form.flow == CT_SIM_FLOW_WARP)
                inputs[slot] = matrix_operand(it, type, thread / CT_SIM_WARP);
            else if (type->kind == 'p')
                inputs[slot] = draw(it) % 2;
            else if (thread >= edge_threads)
                inputs[slot] = random_operand(it, type, inputs[slot ? slot - 1 : 0]);
            else
                inputs[slot] =
                    edge_operand(it, type,
                                 slot == 0                ? thread % EDGE_COUNT
                                 : slot == 1 && !is_short ? thread / EDGE_COUNT
                                                          : (int)(draw(it) % EDGE_COUNT));
            /* A narrow source of cvt may lie in a register whose other bits are set. */
            if (is_named(of, "cvt") && !type->format && type->bits < 32)
                inputs[slot] |= draw(it) << type->bits;
        }
        restrict_operands(of, inputs);
        if (ct_sim_has(&of->variant, CT_SIM_SPARSE))
            inputs[count - 2] = draw_metadata(it, of);
    }
}

static int register_bits(const subject *of, int operand)
{
    ct_sim_type type = of->form.types[operand];
    bool is_widened = is_named(of, "cvt") && type.kind != 'f' && type.bits < 32;
    /* No register may be wider than its type beside a bf16. */
    return is_widened && !strstr(of->spelling.opcode, "bf16") ? 32 : type.bits;
}

static void emit_instruction(trial *it, const subject *of)
{
    ct_text_printf(&it->ptx, "%s", of->spelling.opcode);
    for (int operand = 0; operand < of->spelling.operand_count; operand++) {
        int length = of->spelling.lengths[operand];
        bool is_predicate = of->form.types[operand].kind == 'p';
        bool has_braces = (length > 1 && !is_predicate) || (of->variant.k && operand < 4);
        ct_text_printf(&it->ptx, "%s %s", operand ? "," : "", has_braces ? "{" : "");
        for (int i = 0; i < length; i++) {
            if (of->literal >= 0 && operand == of->spelling.operand_count - 1)
                ct_text_printf(&it->ptx, "%d", of->literal);
            else
                ct_text_printf(&it->ptx, "%s%%%c%d",
                               !i             ? ""
                               : is_predicate ? "|"
                                              : ", ",
                               'a' + operand, i);
        }
        ct_text_printf(&it->ptx, "%s", has_braces ? "}" : "");
    }
    emit(it, ";");
}

static void emit_body(trial *it, const subject *of)
{
    char name[16];
    int slot = 0;
    for (int operand = 0; operand < of->spelling.operand_count; operand++) {
        int bits = register_bits(of, operand);
        for (int i = 0; i < of->spelling.lengths[operand]; i++) {
            snprintf(name, sizeof name, "%%%c%d", 'a' + operand, i);
            if (operand == 0) {
                emit_register(it, name, bits);
                continue;
            }
            emit_input(it, name, bits, slot);
            slot += bits == 128 ? 2 : 1;
        }
    }
    if (of->form.reads_carry) {
        emit_input(it, "%carry", 32, slot);
        emit(it, "add.cc.u32 %%word, %%carry, 0xffffffff;");
    }
    emit_instruction(it, of);
    if (of->form.writes_carry) {
        emit(it, "addc.u32 %%word, 0, 0;");
        emit_output(it, "%word", 32);
    }
    for (int i = 0; i < of->spelling.lengths[0]; i++) {
        snprintf(name, sizeof name, "%%a%d", i);
        emit_output(it, name, register_bits(of, 0));
    }
}

static void visit_subject(const subject *of, trial_visitor *visit, void *context)
{
    const ct_sim_element *elements[MOST_INPUTS] = {0};
    int input_count = 0;
    ct_text name = {0};
    ct_text_printf(&name, "%s", of->spelling.opcode);
    for (int operand = 0; operand < of->spelling.operand_count; operand++) {
        int length = of->spelling.lengths[operand];
        if (length > 1 && !of->variant.k)
            ct_text_printf(&name, operand ? " from %d" : " to %d", length);
        bool is_long = of->form.types[operand].bits == 128;
        for (int i = 0; operand && i < length << is_long; i++)
            elements[input_count++] = is_long ? element_named("b64") : element_of(of, operand);
    }
    if (of->form.reads_carry)
        elements[input_count++] = element_named("pred");
    if (of->literal >= 0)
        ct_text_printf(&name, " %#x", (unsigned)of->literal);

    /* Every answer of an approximate form is kept, and a matrix has many for each thread. */
    tolerance allowed = tolerance_of(of);
    int threads = allowed.type ? 256 : of->form.flow == CT_SIM_FLOW_WARP ? 512 : 2 * EDGE_PAIRS;
    trial it = begin_trial(threads / 256, 256, input_count, "%s", ct_text_string(&name));
    ct_text_free(&name);
    it.tolerance = allowed;
    it.uses_vectors = ct_sim_find_vector_operation(&of->spelling, CT_SIM_PORTABLE_VECTORS) != NULL;
    fill_inputs(&it, of, elements, input_count);
    emit_body(&it, of);
    finish_trial(&it, visit, context);
}

static void visit_literals(subject *of, trial_visitor *visit, void *context)
{
    static const int tables[] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x96, 0xca, 0xea};
    if (is_named(of, "lop3")) {
        for (size_t index = 0; index < COUNT(tables); index++) {
            of->literal = tables[index];
            visit_subject(of, visit, context);
        }
    } else if (ct_sim_has(&of->variant, CT_SIM_SPARSE)) {
        /* The more metadata there is, the fewer ways there are to choose who holds it. */
        const int choices = (of->variant.types[1]->bits >= 16 ? 8 : 4) / of->spelling.lengths[1];
        for (of->literal = 0; of->literal < choices; of->literal++)
            visit_subject(of, visit, context);
    } else {
        visit_subject(of, visit, context);
    }
}

void visit_computing_trials(trial_visitor *visit, void *context)
{
    char opcode[CT_SIM_LONGEST_OPCODE];
    for (const ct_sim_rule *const *list = ct_sim_rules; *list; list++) {
        for (const ct_sim_rule *rule = *list; rule->pattern; rule++) {
            for (size_t i = 0; ct_sim_pattern_spell(rule->pattern, i, opcode); i++) {
                subject of = {.spelling.opcode = opcode,
                              .variant = ct_sim_read_variant(opcode),
                              .literal = -1};
                ct_sim_count_operands(rule, &of.spelling);
                if (!ct_sim_find_form(&of.spelling, &of.form)) {
                    fprintf(stderr, "%s is not accepted by its own rule\n", opcode);
                    exit(1);
                }
                visit_literals(&of, visit, context);
            }
        }
    }
}
