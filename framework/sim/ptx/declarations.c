#include "sim/ptx/declarations.h"

#define LARGEST_VARIABLE (UINT64_C(1) << 34)
enum { MOST_REGISTERS = 1 << 22 };

bool ct_sim_parse_type(ct_sim_word word, ct_sim_type *type)
{
    static const struct {
        const char *name;
        ct_sim_type type;
    } types[] = {{".b32", {'b', 32}},     {".u32", {'u', 32}},       {".s32", {'s', 32}},
                 {".f32", {'f', 32}},     {".b64", {'b', 64}},       {".u64", {'u', 64}},
                 {".s64", {'s', 64}},     {".f64", {'f', 64}},       {".b16", {'b', 16}},
                 {".u16", {'u', 16}},     {".s16", {'s', 16}},       {".b8", {'b', 8}},
                 {".u8", {'u', 8}},       {".s8", {'s', 8}},         {".pred", {'p', 32}},
                 {".f16", {'b', 16}},     {".f16x2", {'b', 32}},     {".bf16", {'b', 16}},
                 {".bf16x2", {'b', 32}},  {".b128", {'b', 128}},     {".texref", {'b', 64}},
                 {".surfref", {'b', 64}}, {".samplerref", {'b', 64}}};
    for (size_t index = 0; index < sizeof types / sizeof *types; ++index) {
        if (ct_sim_is(word, types[index].name)) {
            *type = types[index].type;
            return true;
        }
    }
    return false;
}

ct_sim_space ct_sim_parse_space(ct_sim_word word)
{
    static const char *const names[] = {"",       ".global", ".shared", ".local",
                                        ".const", ".param",  ".reg"};
    const char *colon = memchr(word.text, ':', word.length);
    word.length = colon ? (size_t)(colon - word.text) : word.length;
    for (ct_sim_space space = CT_SIM_GLOBAL; space <= CT_SIM_REG; ++space)
        if (ct_sim_is(word, names[space]))
            return space;
    return CT_SIM_GENERIC;
}

bool ct_sim_take_qualifiers(ct_sim_lexer *lexer, ct_sim_variable *variable)
{
    *variable = (ct_sim_variable){.space = ct_sim_parse_space(lexer->word)};
    if (lexer->token != CT_SIM_TOKEN_DOTTED || variable->space == CT_SIM_GENERIC)
        return false;
    size_t vector = 1;
    /* After .ptr, a state space and an alignment are those of what is pointed at. */
    bool is_pointer = false;
    for (ct_sim_take(lexer); lexer->token == CT_SIM_TOKEN_DOTTED;) {
        const ct_sim_word word = ct_sim_take(lexer);
        if (ct_sim_is(word, ".align")) {
            const size_t alignment = ct_sim_take_count(lexer, 1 << 16);
            variable->alignment = is_pointer ? variable->alignment : alignment;
        } else if (ct_sim_is(word, ".attribute")) {
            ct_sim_expect(lexer, "(");
            variable->is_managed = ct_sim_accept(lexer, ".managed");
            ct_sim_skip_past(lexer, ')');
        } else if (ct_sim_is(word, ".v2") || ct_sim_is(word, ".v4")) {
            vector = (size_t)(word.text[2] - '0');
        } else if (ct_sim_is(word, ".ptr")) {
            is_pointer = true;
        } else if (!ct_sim_parse_type(word, &variable->type) &&
                   !(is_pointer && ct_sim_parse_space(word))) {
            ct_sim_malformed(lexer, "`%.*s` has no place in a declaration", CT_SIM_SHOW(word));
        }
    }
    if (!variable->type.bits) {
        ct_sim_malformed(lexer, "a declaration has no type");
        variable->type = (ct_sim_type){'b', 8};
    }
    variable->element_bytes = vector * variable->type.bits / 8;
    if (variable->alignment < variable->element_bytes)
        variable->alignment = variable->element_bytes;
    return true;
}

/* Takes an initialiser without keeping its values, and counts them. */
static size_t skip_initialiser(ct_sim_lexer *lexer)
{
    size_t count = 1;
    for (size_t depth = 0; lexer->token != CT_SIM_TOKEN_END; ct_sim_take(lexer)) {
        const int sign = lexer->token == CT_SIM_TOKEN_SIGN ? *lexer->word.text : 0;
        if (sign == ';' || (sign == ',' && depth == 0))
            break;
        depth += (size_t)((sign == '{') - (sign == '}'));
        count += sign == ',';
    }
    return count;
}

void ct_sim_take_declarator(ct_sim_lexer *lexer, ct_sim_variable *variable)
{
    variable->name = ct_sim_take_name(lexer);
    variable->bytes = variable->element_bytes;
    variable->register_count = 0;
    if (ct_sim_accept(lexer, "<")) {
        variable->register_count = ct_sim_take_count(lexer, MOST_REGISTERS);
        ct_sim_expect(lexer, ">");
    }
    while (ct_sim_accept(lexer, "[")) {
        const uint64_t length = ct_sim_is(lexer->word, "]") ? 0 : ct_sim_take_number(lexer).bits;
        if (length && variable->bytes > LARGEST_VARIABLE / length)
            ct_sim_malformed(lexer, "%.*s is too large", CT_SIM_SHOW(variable->name));
        else
            variable->bytes *= length;
        ct_sim_expect(lexer, "]");
    }
    variable->has_initialiser = ct_sim_accept(lexer, "=");
    if (variable->has_initialiser) {
        variable->initialiser = *lexer;
        const size_t count = skip_initialiser(lexer);
        variable->bytes = variable->bytes ? variable->bytes : count * variable->type.bits / 8;
    }
}
