#include "sim/decoder/origins.h"

#include "sim/decoder/emit.h"
#include "sim/decoder/passes.h"

/* What a register holds. As more of its writes are seen, it only moves from UNSET to NUMBER or a
 * variable, from a variable to VARIES, and from any to LOST. So the search ends. */
typedef uint32_t origin;
enum {
    UNSET,
    /* Nothing shows that it is an address, though one that was loaded looks so too. */
    NUMBER,
    /* It was made from addresses in a way that is not followed. */
    LOST,
    /* Its second row tells. */
    VARIES,
    /* Add a position in the kernel's `shared`. */
    FIRST_VARIABLE
};

/* NULL in a kernel with one shared variable or none, where there is nothing to tell apart. */
struct ct_sim_origins {
    bool has_changed, vary;
    /* Some generic address has no known variable. Then none may show one, or two pointers to one
     * byte could differ. */
    bool loses_generic;
    bool calls_through_pointer;
    /* For each routine, where its own start; then, routine by routine, an origin for each row of
     * its body and each variable. */
    origin of[];
};

static origin *origins_of(const ct_sim_decoder *decoder, size_t routine)
{
    return &decoder->origins->of[decoder->origins->of[routine]];
}

/* NULL for all but a function's parameter that is one value, such as a pointer. */
static origin *parameter_origin(const ct_sim_decoder *decoder, size_t routine,
                                const ct_sim_variable *variable)
{
    if (variable->space != CT_SIM_PARAM || !variable->number || variable->is_argument ||
        variable->bytes != variable->type.bits / 8U)
        return NULL;
    const ct_sim_body *body = decoder->kernel->routines.items[routine].function->body;
    return &origins_of(decoder, routine)[body->row_count + variable->number - 1];
}

static origin *named_parameter(const ct_sim_decoder *decoder, const ct_sim_term *term)
{
    return term && term->kind == CT_SIM_TERM_VARIABLE
               ? parameter_origin(decoder, decoder->routine, term->variable)
               : NULL;
}

static origin origin_of(ct_sim_decoder *decoder, const ct_sim_term *term)
{
    if (!term)
        return LOST;
    if (term->kind == CT_SIM_TERM_REGISTER)
        return origins_of(decoder, decoder->routine)[term->row];
    if (term->kind == CT_SIM_TERM_VARIABLE && term->variable->space == CT_SIM_SHARED)
        return FIRST_VARIABLE + (origin)*ct_sim_position_of(decoder, term->variable);
    return NUMBER;
}

static origin origin_at(ct_sim_decoder *decoder, size_t operand)
{
    return origin_of(decoder, ct_sim_lone_term(decoder->statement, operand));
}

static origin either(origin one, origin other)
{
    if (one == UNSET || other == UNSET || one == other)
        return one == UNSET ? other : one;
    return one >= VARIES && other >= VARIES ? VARIES : LOST;
}

static origin sum_of(origin one, origin other)
{
    if (one == UNSET || other == UNSET)
        return UNSET;
    return one == NUMBER ? other : other == NUMBER ? one : LOST;
}

static origin difference_of(origin one, origin other)
{
    if (one == UNSET || other == UNSET)
        return UNSET;
    return other == NUMBER ? one : one == other && one >= FIRST_VARIABLE ? NUMBER : LOST;
}

/* Of arithmetic that no address survives. */
static origin scrambled(origin from)
{
    return from > NUMBER ? LOST : from;
}

static origin all_scrambled(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    origin result = NUMBER;
    for (size_t index = 1; index < statement->operand_count; ++index) {
        const ct_sim_operand *operand = &statement->operands[index];
        /* What is read from memory owes nothing to its address. */
        if (operand->is_address)
            return NUMBER;
        for (size_t term = 0; term < operand->length; ++term)
            result = sum_of(result, scrambled(origin_of(decoder, &operand->terms[term])));
    }
    return result;
}

/* As in `p + (-p & 15)`, which aligns p. */
static bool keeps_low_bits(const ct_sim_statement *statement)
{
    enum { LARGEST_ALIGNMENT = 4096 };
    const ct_sim_term *mask = ct_sim_lone_term(statement, 2);
    return mask && mask->kind == CT_SIM_TERM_NUMBER && mask->number.bits < LARGEST_ALIGNMENT;
}

static bool converts_shared(const ct_sim_statement *statement, bool from_generic)
{
    const ct_sim_opcode *opcode = statement->opcode;
    return opcode->space == CT_SIM_SHARED && ct_sim_is(opcode->stem, "cvta") &&
           ct_sim_has_modifier(opcode, "to") == from_generic;
}

static origin result_of(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    const ct_sim_word stem = statement->opcode->stem;
    if (ct_sim_is(stem, "cvta"))
        return converts_shared(statement, true) ? VARIES : NUMBER;
    if (ct_sim_is(stem, "and") && keeps_low_bits(statement))
        return NUMBER;
    if (ct_sim_is(stem, "ld")) {
        /* A second row does not pass through a call. */
        const origin *passed = named_parameter(decoder, ct_sim_lone_term(statement, 1));
        return !passed ? NUMBER : *passed == VARIES ? LOST : *passed;
    }
    if (statement->operands[0].length != 1)
        return all_scrambled(decoder);
    if ((ct_sim_is(stem, "mov") || ct_sim_is(stem, "cvt")) && ct_sim_lone_term(statement, 1))
        return origin_at(decoder, 1);
    if (ct_sim_is(stem, "add") || ct_sim_is(stem, "and") || ct_sim_is(stem, "or") ||
        ct_sim_is(stem, "xor"))
        return sum_of(origin_at(decoder, 1), origin_at(decoder, 2));
    if (ct_sim_is(stem, "mapa"))
        return origin_at(decoder, 1);
    if (ct_sim_is(stem, "sub"))
        return difference_of(origin_at(decoder, 1), origin_at(decoder, 2));
    if (ct_sim_is(stem, "mad"))
        return sum_of(scrambled(sum_of(origin_at(decoder, 1), origin_at(decoder, 2))),
                      origin_at(decoder, 3));
    if (ct_sim_is(stem, "selp"))
        return either(origin_at(decoder, 1), origin_at(decoder, 2));
    return all_scrambled(decoder);
}

static void receive(const ct_sim_decoder *decoder, origin *to, origin from)
{
    if (!to || either(*to, from) == *to)
        return;
    *to = either(*to, from);
    decoder->origins->has_changed = true;
    decoder->origins->vary |= *to == VARIES;
}

static origin *callee_parameter(const ct_sim_decoder *decoder, size_t routine, size_t index)
{
    const ct_sim_function *function = decoder->kernel->routines.items[routine].function;
    return routine && function->has_body && index < function->parameters.count
               ? parameter_origin(decoder, routine, function->body->variables[index])
               : NULL;
}

/* Any function may then get anything. */
static void follow_pointer(ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    for (size_t routine = 1;
         !decoder->origins->calls_through_pointer && routine < kernel->routines.count; ++routine)
        for (size_t at = 0; at < kernel->routines.items[routine].function->parameters.count; ++at)
            receive(decoder, callee_parameter(decoder, routine, at), NUMBER);
    decoder->origins->calls_through_pointer = true;
}

static void follow_call(ct_sim_decoder *decoder)
{
    const ct_sim_statement *call = decoder->statement;
    if (!call->callee)
        follow_pointer(decoder);
    for (size_t operand = 0, index = 0; operand < call->operand_count; ++operand) {
        const ct_sim_operand *list = &call->operands[operand];
        for (size_t term = 0; list->is_list && term < list->length; ++term) {
            origin *own = named_parameter(decoder, &list->terms[term]);
            origin *callees = callee_parameter(decoder, call->callee, index++);
            if (operand == 0)
                receive(decoder, own, callees ? *callees : NUMBER);
            else
                receive(decoder, callees, own ? *own : NUMBER);
        }
    }
}

/* A first operand that is only read, as that of `bar`, counts as written with a number. */
static void follow(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    const ct_sim_operand *first = &statement->operands[0];
    if (ct_sim_is(statement->opcode->stem, "call")) {
        follow_call(decoder);
    } else if (first->is_address) {
        origin *parameter = named_parameter(decoder, first->terms);
        if (parameter)
            receive(decoder, parameter, origin_at(decoder, 1));
    } else if (first->terms->kind != CT_SIM_TERM_LABEL) {
        const origin result = result_of(decoder);
        for (const ct_sim_term *term = first->terms; term < first->terms + first->length; ++term)
            if (term->kind == CT_SIM_TERM_REGISTER)
                receive(decoder, &origins_of(decoder, decoder->routine)[term->row],
                        term->type.kind == 'p' ? NUMBER : result);
    }
    if (converts_shared(statement, false)) {
        const origin source = origin_at(decoder, 1);
        decoder->origins->loses_generic |= source == NUMBER || source == LOST;
    }
}

static size_t origin_count_of(const ct_sim_routine *routine)
{
    const ct_sim_body *body = routine->function->body;
    return body ? body->row_count + body->variable_count : 0;
}

/* False for more registers than can be lowered, which the lowering will say. */
static bool make_origins(ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    size_t count = kernel->routines.count, rows = 0;
    for (size_t index = 0; index < kernel->routines.count; ++index) {
        const ct_sim_body *body = kernel->routines.items[index].function->body;
        count += origin_count_of(&kernel->routines.items[index]);
        rows += body ? body->row_count : 0;
    }
    if (rows > CT_SIM_MOST_ROWS)
        return false;
    decoder->origins = ct_sim_zeros(sizeof *decoder->origins + count * sizeof(origin));
    for (size_t index = kernel->routines.count; index-- > 0;) {
        count -= origin_count_of(&kernel->routines.items[index]);
        decoder->origins->of[index] = (origin)count;
    }
    return true;
}

void ct_sim_trace_shared_addresses(ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    if (kernel->shared.count - 1 + decoder->uses_dynamic_shared < 2 || !make_origins(decoder))
        return;
    do {
        decoder->origins->has_changed = false;
        for (decoder->routine = 0; decoder->routine < kernel->routines.count; ++decoder->routine) {
            const ct_sim_routine *routine = &kernel->routines.items[decoder->routine];
            const ct_sim_body *body = routine->function->body;
            for (size_t at = 0; body && at < body->statement_count; ++at) {
                decoder->statement = &kernel->statements.items[routine->first_statement + at];
                if (decoder->statement->operand_count)
                    follow(decoder);
            }
        }
    } while (decoder->origins->has_changed);
}

bool ct_sim_origins_vary(const ct_sim_decoder *decoder)
{
    return decoder->origins && decoder->origins->vary;
}

static ct_sim_value fixed_high(ct_sim_decoder *decoder, origin known)
{
    return ct_sim_literal(decoder, known >= FIRST_VARIABLE
                                       ? CT_SIM_SHARED_HIGH + (known - FIRST_VARIABLE)
                                       : CT_SIM_ANY_SHARED_HIGH);
}

uint32_t ct_sim_shared_high(ct_sim_decoder *decoder, const ct_sim_term *term)
{
    const origin last_variable = FIRST_VARIABLE + (origin)decoder->kernel->shared.count - 1;
    const origin known = decoder->origins ? origin_of(decoder, term) : last_variable;
    return known == VARIES ? decoder->origin_row + term->row : fixed_high(decoder, known).of[0];
}

uint32_t ct_sim_generic_high(ct_sim_decoder *decoder, const ct_sim_term *term)
{
    return decoder->origins && decoder->origins->loses_generic ? fixed_high(decoder, LOST).of[0]
                                                               : ct_sim_shared_high(decoder, term);
}

static ct_sim_value high_at(ct_sim_decoder *decoder, size_t operand)
{
    return (ct_sim_value){
        {ct_sim_shared_high(decoder, ct_sim_lone_term(decoder->statement, operand))}};
}

/* The rows of a term that is a register of this many bits; else zeros. */
static ct_sim_value register_at(ct_sim_decoder *decoder, size_t operand, unsigned bits)
{
    const ct_sim_term *term = ct_sim_lone_term(decoder->statement, operand);
    if (!term || term->kind != CT_SIM_TERM_REGISTER || term->type.bits != bits)
        return ct_sim_literal(decoder, 0);
    const uint32_t row = decoder->register_row + term->row;
    return (ct_sim_value){{row, row + 1}};
}

/* An address just below 0 has borrowed from its high word. */
static void emit_origin_of_generic(ct_sim_decoder *decoder, ct_sim_value to)
{
    const ct_sim_value generic = register_at(decoder, 1, 64);
    const ct_sim_value sources[] = {
        {{generic.of[1]}},
        CT_SIM_COMPUTED(decoder, "shr.u32", generic, ct_sim_literal(decoder, 31))};
    ct_sim_emit_into(decoder, "add.u32", to, sources, 2);
}

static void emit_choice(ct_sim_decoder *decoder, ct_sim_value to)
{
    const ct_sim_term *choice = ct_sim_lone_term(decoder->statement, 3);
    if (!choice || choice->kind != CT_SIM_TERM_REGISTER) {
        ct_sim_emit_copy(decoder, to, fixed_high(decoder, LOST), 1);
        return;
    }
    const ct_sim_value sources[] = {high_at(decoder, 1 + choice->is_negated),
                                    high_at(decoder, 2 - choice->is_negated),
                                    register_at(decoder, 3, 32)};
    ct_sim_emit_into(decoder, "selp.b32", to, sources, 3);
}

void ct_sim_emit_origin(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    const ct_sim_term *result = ct_sim_lone_term(statement, 0);
    if (!result || statement->operands[0].is_address || origin_of(decoder, result) != VARIES)
        return;
    const ct_sim_value to = {{decoder->origin_row + result->row}};
    const origin known = result_of(decoder);
    if (known != VARIES) {
        ct_sim_emit_copy(decoder, to, fixed_high(decoder, known), 1);
    } else if (converts_shared(statement, true)) {
        emit_origin_of_generic(decoder, to);
    } else if (ct_sim_is(statement->opcode->stem, "selp")) {
        emit_choice(decoder, to);
    } else {
        size_t source = 1;
        while (origin_at(decoder, source) != VARIES)
            ++source;
        const ct_sim_value from = high_at(decoder, source);
        if (from.of[0] != to.of[0])
            ct_sim_emit_copy(decoder, to, from, 1);
    }
}
