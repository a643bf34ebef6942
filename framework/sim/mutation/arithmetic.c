/* Faults in what a statement computes: its operators, constants, precision and width. */
#include "sim/mutation/edit.h"

#include <math.h>
#include <stdio.h>

/* nvcc inlines these with the place of their call, so their code must be told from the caller's. */
#define MATH_FUNCTIONS "exp log pow sin cos tan erf sqrt cbrt gamma hypot fmod round"
#define WIDE_TYPES "size_t int64 long ptrdiff_t 1ll 1ull"

static bool is_float(const ct_sim_edit *edit)
{
    return edit->statement->opcode->type.kind == 'f' ||
           ct_sim_is_among(ct_sim_edit_type(edit), "bf16 bf16x2");
}

static const ct_sim_register_use *result_use(const ct_sim_edit *edit)
{
    return &edit->flow->registers[ct_sim_edit_term(edit, 0).row];
}

static const ct_sim_term *constant_at(const ct_sim_edit *edit, size_t operand)
{
    return ct_sim_constant_of(edit->flow, ct_sim_lone_term(edit->statement, operand));
}

static bool has_constant(const ct_sim_edit *edit)
{
    for (size_t operand = 1; operand < edit->statement->operand_count; ++operand)
        if (constant_at(edit, operand))
            return true;
    return false;
}

/* Whether this can be arithmetic that the passage's author wrote. */
static bool is_written(const ct_sim_edit *edit)
{
    const ct_sim_statement *statement = edit->statement;
    if ((edit->passage->is_loop && !is_float(edit)) || statement->opcode->type.kind == 'p' ||
        !(ct_sim_edit_has_sources(edit, 2) || ct_sim_edit_has_sources(edit, 3)) ||
        ct_sim_has_modifier(statement->opcode, "cc") ||
        ct_sim_has_modifier(statement->opcode, "hi"))
        return false;
    return !result_use(edit)->is_address;
}

static bool may_be_math_library(const ct_sim_edit *edit)
{
    return is_float(edit) && ct_sim_calls(edit->passage, MATH_FUNCTIONS) &&
           (has_constant(edit) ||
            (ct_sim_has_stem(edit->statement, "fma") && !result_use(edit)->is_final));
}

/* An operator of the source, and the instructions that stand for it and for its replacement. */
typedef struct {
    const char *variety, *signs, *functions, *from, *to, *change;
} swap;

static bool is_in_passage(const ct_sim_edit *edit, const swap *each)
{
    if (ct_sim_calls(edit->passage, each->functions) && (edit->is_inlined || !*each->signs))
        return true;
    return ct_sim_find_sign(edit->passage, each->signs, 0) && (!edit->is_inlined || is_float(edit));
}

static bool describe_swap(ct_sim_edit *edit, const swap *each)
{
    char variety[sizeof edit->variety];
    snprintf(variety, sizeof variety, "%s%s", is_float(edit) ? "float-" : "", each->variety);
    return ct_sim_describe_edit(edit, variety, "%s%s", each->change,
                                is_float(edit) ? ", for floats" : "");
}

static const swap plus = {"plus", "+ += ++", "add sum fma", "add", "sub", "`+` becomes `-`"};
static const swap minus = {"minus", "- -= --", "sub", "sub", "add", "`-` becomes `+`"};
static const swap times = {"times", "* *=", "mul", "mul", "add", "`*` becomes `+`"};
static const swap *const swaps[] = {
    &plus,
    &minus,
    &times,
    &(const swap){"divide", "/ /=", "div", "div", "mul", "`/` becomes `*`"},
    &(const swap){"remainder", "% %=", "", "rem", "div", "`%` becomes `/`"},
    &(const swap){"min", "", "min", "min", "max", "the minimum becomes a maximum"},
    &(const swap){"max", "", "max", "max", "min", "the maximum becomes a minimum"},
    &(const swap){"min", "?", "", "min", "max", "the minimum becomes a maximum"},
    &(const swap){"max", "?", "", "max", "min", "the maximum becomes a minimum"},
    &(const swap){"and", "& &=", "", "and", "or", "`&` becomes `|`"},
    &(const swap){"or", "| |=", "", "or", "and", "`|` becomes `&`"},
    &(const swap){"xor", "^ ^=", "", "xor", "or", "`^` becomes `|`"},
    &(const swap){"left", "<< <<=", "", "shl", "shr", "`<<` becomes `>>`"},
    &(const swap){"right", ">> >>=", "", "shr", "shl", "`>>` becomes `<<`"},
    NULL,
};

static const ct_sim_opcode *swapped_opcode(const ct_sim_edit *edit, const char *stem)
{
    if (strcmp(stem, "shl") == 0)
        return ct_sim_format_opcode("shl.b%d", edit->statement->opcode->type.bits);
    return ct_sim_typed_opcode(edit, strcmp(stem, "mul") == 0 && !is_float(edit) ? "mul.lo" : stem);
}

/* The compiler writes `x - 1` and `x - 3 * y` as sums. */
static bool adds_a_negative(const ct_sim_edit *edit)
{
    const ct_sim_term *constant =
        ct_sim_has_stem(edit->statement, "add mad fma") ? constant_at(edit, 2) : NULL;
    if (!constant)
        return false;
    const int bits = constant->number.float_bits ? constant->number.float_bits : 64;
    return constant->number.bits >> (bits - 1) & 1;
}

/* Addresses are scaled by products with a constant, and by wide ones. */
static bool is_scaling(const ct_sim_edit *edit)
{
    return !is_float(edit) && ct_sim_has_stem(edit->statement, "mul mad") &&
           (constant_at(edit, 2) || ct_sim_has_modifier(edit->statement->opcode, "wide"));
}

static const ct_sim_statement *source_of(const ct_sim_edit *edit, const ct_sim_statement *statement,
                                         size_t operand, const char *stem)
{
    const ct_sim_statement *set =
        statement ? ct_sim_definition_of(edit->flow, ct_sim_lone_term(statement, operand)) : NULL;
    return set && ct_sim_has_stem(set, stem) ? set : NULL;
}

/* A signed `/` or `%` by a constant becomes shifts, and a sum that corrects for the sign. */
static bool corrects_a_quotient(const ct_sim_edit *edit)
{
    const ct_sim_statement *statement = edit->statement;
    if (is_float(edit) || !ct_sim_has_stem(statement, "add"))
        return false;
    for (size_t operand = 1; operand <= 2; ++operand) {
        const ct_sim_statement *shift = source_of(edit, statement, operand, "shr");
        const ct_sim_term *places = shift ? ct_sim_lone_term(shift, 2) : NULL;
        if (places && shift->opcode->type.kind == 'u' &&
            (source_of(edit, shift, 1, "shr") ||
             places->number.bits + 1 == shift->opcode->type.bits))
            return true;
    }
    return false;
}

static bool swap_operator(ct_sim_edit *edit)
{
    if (!ct_sim_edit_has_sources(edit, 2) || !is_written(edit) || is_scaling(edit) ||
        corrects_a_quotient(edit))
        return false;
    for (size_t index = 0; swaps[index]; ++index) {
        if (!ct_sim_has_stem(edit->statement, swaps[index]->from))
            continue;
        const swap *shown = adds_a_negative(edit) ? &minus : swaps[index];
        if (!is_in_passage(edit, shown) || may_be_math_library(edit))
            continue;
        CT_SIM_ADD_COMPUTATION(edit, swapped_opcode(edit, swaps[index]->to),
                               ct_sim_edit_term(edit, 0), ct_sim_edit_term(edit, 1),
                               ct_sim_edit_term(edit, 2));
        return describe_swap(edit, shown);
    }
    return false;
}

static bool is_fused(const ct_sim_edit *edit, const swap *each)
{
    return ct_sim_has_stem(edit->statement, "fma mad") && ct_sim_edit_has_sources(edit, 3) &&
           is_written(edit) && !ct_sim_has_modifier(edit->statement->opcode, "wide") &&
           is_in_passage(edit, each) && !may_be_math_library(edit);
}

static bool swap_fused_sum(ct_sim_edit *edit)
{
    const swap *shown = adds_a_negative(edit) ? &minus : &plus;
    if (!is_fused(edit, shown))
        return false;
    const ct_sim_term negative = CT_SIM_ADD_COMPUTATION(
        edit, ct_sim_typed_opcode(edit, "neg"),
        ct_sim_new_register(edit, ct_sim_edit_term(edit, 0).type), ct_sim_edit_term(edit, 1));
    ct_sim_copy_with(edit, 1, negative);
    return describe_swap(edit, shown);
}

static bool swap_fused_product(ct_sim_edit *edit)
{
    if (!is_fused(edit, &times) || is_scaling(edit))
        return false;
    const ct_sim_opcode *add = ct_sim_typed_opcode(edit, "add");
    const ct_sim_term result = ct_sim_edit_term(edit, 0);
    const ct_sim_term sum =
        CT_SIM_ADD_COMPUTATION(edit, add, ct_sim_new_register(edit, result.type),
                               ct_sim_edit_term(edit, 1), ct_sim_edit_term(edit, 2));
    CT_SIM_ADD_COMPUTATION(edit, add, result, sum, ct_sim_edit_term(edit, 3));
    return describe_swap(edit, &times);
}

/* The passage's literal that has the size of a constant, or NULL. */
static const ct_sim_sign *find_literal(const ct_sim_passage *passage, ct_sim_numeral number)
{
    const uint64_t bits = ct_sim_number_as(number, 'f', 64);
    double size;
    memcpy(&size, &bits, sizeof size);
    for (size_t index = 0; index < passage->sign_count && size != 0; ++index) {
        const ct_sim_sign *sign = &passage->signs[index];
        const double written = sign->is_number ? strtod(sign->word.text, NULL) : 0;
        if ((number.float_bits == 32 ? (float)written : written) == fabs(size))
            return sign;
    }
    return NULL;
}

static ct_sim_numeral changed_numeral(ct_sim_numeral number)
{
    if (number.float_bits)
        number.bits += UINT64_C(1) << (number.float_bits == 32 ? 23 : 52);
    else
        number.bits += (int64_t)number.bits < 0 ? UINT64_MAX : 1;
    return number;
}

static bool change_constant_in(ct_sim_edit *edit, size_t first, size_t last)
{
    if (!ct_sim_has_stem(edit->statement, "add sub mul mad fma div rem min max and or xor") ||
        !is_written(edit) || edit->is_inlined ||
        ct_sim_has_modifier(edit->statement->opcode, "wide"))
        return false;
    for (size_t operand = first; operand <= last; ++operand) {
        const ct_sim_term *constant = constant_at(edit, operand);
        const ct_sim_sign *literal =
            constant ? find_literal(edit->passage, constant->number) : NULL;
        if (!literal || is_float(edit) != (constant->number.float_bits != 0))
            continue;
        ct_sim_term changed = *constant;
        changed.number = changed_numeral(constant->number);
        ct_sim_copy_with(edit, operand, changed);
        char variety[sizeof edit->variety];
        snprintf(variety, sizeof variety, "%s%.*s", is_float(edit) ? "float-" : "",
                 CT_SIM_SHOW(literal->word));
        return ct_sim_describe_edit(edit, variety, "`%.*s` is %s", CT_SIM_SHOW(literal->word),
                                    is_float(edit) ? "doubled" : "one more");
    }
    return false;
}

static bool change_constant(ct_sim_edit *edit)
{
    return change_constant_in(edit, 1, 2);
}

static bool change_fused_constant(ct_sim_edit *edit)
{
    return change_constant_in(edit, 3, 3);
}

/* A float keeps its range, so that only its digits are at fault. */
static bool lose_precision(ct_sim_edit *edit)
{
    const bool is_double = ct_sim_is(ct_sim_edit_type(edit), "f64");
    if (!ct_sim_has_stem(edit->statement, "add sub mul fma") || !is_written(edit) ||
        !(is_double || ct_sim_is(ct_sim_edit_type(edit), "f32")) || !result_use(edit)->is_final ||
        !(is_in_passage(edit, &plus) || is_in_passage(edit, &minus) || is_in_passage(edit, &times)))
        return false;
    const ct_sim_term result = ct_sim_edit_term(edit, 0);
    const ct_sim_term exact = ct_sim_new_register(edit, result.type);
    ct_sim_copy_with(edit, 0, exact);
    if (!is_double) {
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("cvt.rn.tf32.f32"), result, exact);
        return ct_sim_describe_edit(edit, "float", "a float result keeps only half's 11 bits");
    }
    const ct_sim_term narrow =
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("cvt.rn.f32.f64"),
                               ct_sim_new_register(edit, (ct_sim_type){'f', 32}), exact);
    CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("cvt.f64.f32"), result, narrow);
    return ct_sim_describe_edit(edit, "double", "a double result is rounded to float");
}

static bool asks_for_wide_product(const ct_sim_passage *passage)
{
    return passage && !passage->is_loop && ct_sim_mentions(passage, WIDE_TYPES) &&
           ct_sim_find_sign(passage, times.signs, 0);
}

/* A product is often moved to where it is used, and its casts stay where it was written. */
static const ct_sim_passage *passage_of_product(const ct_sim_edit *edit)
{
    const ct_sim_routine_flow *flow = edit->flow;
    if (asks_for_wide_product(edit->passage))
        return edit->passage;
    for (size_t operand = 1; operand <= 2; ++operand) {
        const ct_sim_statement *cast =
            ct_sim_definition_of(flow, ct_sim_lone_term(edit->statement, operand));
        const ct_sim_passage *passage = cast ? flow->uses[cast - flow->statements].passage : NULL;
        if (cast && ct_sim_has_stem(cast, "cvt") && asks_for_wide_product(passage))
            return passage;
    }
    return NULL;
}

static bool cut_width(ct_sim_edit *edit)
{
    if (!ct_sim_has_stem(edit->statement, "mul") || !ct_sim_edit_has_sources(edit, 2) ||
        is_float(edit) || edit->is_inlined || has_constant(edit) ||
        ct_sim_edit_term(edit, 0).type.bits != 64 || !passage_of_product(edit))
        return false;
    edit->passage = passage_of_product(edit);
    const ct_sim_term result = ct_sim_edit_term(edit, 0);
    const ct_sim_term wide = ct_sim_new_register(edit, result.type);
    ct_sim_copy_with(edit, 0, wide);
    const ct_sim_term narrow =
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("cvt.u32.u64"),
                               ct_sim_new_register(edit, (ct_sim_type){'b', 32}), wide);
    CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("cvt.s64.s32"), result, narrow);
    return ct_sim_describe_edit(edit, "", "the 64-bit product is cut to an int");
}

const ct_sim_fault ct_sim_arithmetic_faults[] = {
    {CT_MUTATOR_OPERATOR, swap_operator, .only_computes = true},
    {CT_MUTATOR_OPERATOR, swap_fused_sum, .only_computes = true},
    {CT_MUTATOR_OPERATOR, swap_fused_product, .only_computes = true},
    {CT_MUTATOR_CONSTANT, change_constant, .only_computes = true},
    {CT_MUTATOR_CONSTANT, change_fused_constant, .only_computes = true},
    {CT_MUTATOR_PRECISION, lose_precision, .only_computes = true},
    {CT_MUTATOR_WIDTH, cut_width, .only_computes = true},
    {0},
};
