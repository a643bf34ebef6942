#include "sim/ptx/opcode.h"

/* An address tells which block it is in, and a block's scope takes in its cluster. */
static ct_sim_word without_default(ct_sim_word stem, ct_sim_word dotted)
{
    if (ct_sim_is(dotted, ".cluster") && !ct_sim_is(stem, "barrier"))
        return ct_sim_word_of(".cta");
    if (ct_sim_is(dotted, ".shared::cta") || ct_sim_is(dotted, ".shared::cluster"))
        return ct_sim_word_of(".shared");
    if (ct_sim_is(dotted, ".param::func") || ct_sim_is(dotted, ".param::entry"))
        return ct_sim_word_of(".param");
    return dotted;
}

/* False if there are too many modifiers. */
static bool split(ct_sim_opcode *opcode)
{
    size_t length = strcspn(opcode->text, ".");
    opcode->stem = (ct_sim_word){memcpy(opcode->plain, opcode->text, length), length};
    opcode->type = (ct_sim_type){'b', 32};
    for (const char *rest = opcode->text + length; *rest;) {
        if (opcode->modifier_count == CT_SIM_MOST_MODIFIERS)
            return false;
        const ct_sim_word written = {rest, 1 + strcspn(rest + 1, ".")};
        const ct_sim_word dotted = without_default(opcode->stem, written);
        memcpy(opcode->plain + length, dotted.text, dotted.length);
        opcode->modifiers[opcode->modifier_count++] =
            (ct_sim_word){opcode->plain + length + 1, dotted.length - 1};
        ct_sim_parse_type(dotted, &opcode->type);
        opcode->space = opcode->space ? opcode->space : ct_sim_parse_space(dotted);
        length += dotted.length;
        rest += written.length;
    }
    return true;
}

const ct_sim_opcode *ct_sim_opcode_of(ct_sim_word text)
{
    static ct_sim_table known;
    const uint64_t found = ct_sim_table_get(&known, (ct_sim_key){.word = text});
    if (found || text.length >= CT_SIM_OPCODE_BYTES)
        return (const ct_sim_opcode *)(uintptr_t)found;
    ct_sim_opcode *opcode = ct_sim_zeros(sizeof *opcode);
    text.text = memcpy(opcode->text, text.text, text.length);
    if (!split(opcode)) {
        free(opcode);
        return NULL;
    }
    opcode->number = (uint32_t)known.count;
    *ct_sim_table_at(&known, (ct_sim_key){.word = text}) = (uintptr_t)opcode;
    return opcode;
}

bool ct_sim_has_modifier(const ct_sim_opcode *opcode, const char *modifier)
{
    for (size_t index = 0; index < opcode->modifier_count; ++index)
        if (*opcode->modifiers[index].text == *modifier &&
            ct_sim_is(opcode->modifiers[index], modifier))
            return true;
    return false;
}
