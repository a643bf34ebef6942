#include "sim/instructions/variant.h"

#include "sim/table.h"

#include <stdlib.h>
#include <string.h>

static const ct_sim_element elements[] = {
    {"pred", 'p', 1, 1, NULL},
    {"b1", 'b', 1, 1, NULL},
    {"b8", 'b', 8, 1, NULL},
    {"b16", 'b', 16, 1, NULL},
    {"b32", 'b', 32, 1, NULL},
    {"b64", 'b', 64, 1, NULL},
    {"b128", 'b', 128, 1, NULL},
    {"u2", 'u', 2, 1, NULL},
    {"u4", 'u', 4, 1, NULL},
    {"u8", 'u', 8, 1, NULL},
    {"u16", 'u', 16, 1, NULL},
    {"u32", 'u', 32, 1, NULL},
    {"u64", 'u', 64, 1, NULL},
    {"s2", 's', 2, 1, NULL},
    {"s4", 's', 4, 1, NULL},
    {"s8", 's', 8, 1, NULL},
    {"s16", 's', 16, 1, NULL},
    {"s32", 's', 32, 1, NULL},
    {"s64", 's', 64, 1, NULL},
    {"u16x2", 'u', 16, 2, NULL},
    {"s16x2", 's', 16, 2, NULL},
    {"f16", 'f', 16, 1, &ct_sim_f16},
    {"f16x2", 'f', 16, 2, &ct_sim_f16},
    {"bf16", 'f', 16, 1, &ct_sim_bf16},
    {"bf16x2", 'f', 16, 2, &ct_sim_bf16},
    {"tf32", 'f', 32, 1, &ct_sim_tf32},
    {"f32", 'f', 32, 1, &ct_sim_f32},
    {"f64", 'f', 64, 1, &ct_sim_f64},
    {"e4m3", 'f', 8, 1, &ct_sim_e4m3},
    {"e4m3x2", 'f', 8, 2, &ct_sim_e4m3},
    {"e5m2", 'f', 8, 1, &ct_sim_e5m2},
    {"e5m2x2", 'f', 8, 2, &ct_sim_e5m2},
};

static const struct {
    const char *name;
    uint32_t flags;
    ct_sim_rounding rounding;
    uint64_t choice;
} words[] = {
    {"rz", .rounding = CT_SIM_TOWARD_ZERO},
    {"rm", .rounding = CT_SIM_DOWN},
    {"rp", .rounding = CT_SIM_UP},
    {"rna", .rounding = CT_SIM_NEAREST_AWAY},
    {"rni", .flags = CT_SIM_TO_INTEGER},
    {"rzi", .flags = CT_SIM_TO_INTEGER, .rounding = CT_SIM_TOWARD_ZERO},
    {"rmi", .flags = CT_SIM_TO_INTEGER, .rounding = CT_SIM_DOWN},
    {"rpi", .flags = CT_SIM_TO_INTEGER, .rounding = CT_SIM_UP},
    {"ftz", .flags = CT_SIM_FTZ},
    {"sat", .flags = CT_SIM_SAT},
    {"satfinite", .flags = CT_SIM_SATFINITE},
    {"relu", .flags = CT_SIM_RELU},
    {"NaN", .flags = CT_SIM_KEEPS_NAN},
    {"xorsign", .flags = CT_SIM_XORSIGN},
    {"wide", .flags = CT_SIM_WIDE},
    {"cc", .flags = CT_SIM_CC},
    {"clamp", .flags = CT_SIM_CLAMP},
    {"l", .flags = CT_SIM_LEFT},
    {"shiftamt", .flags = CT_SIM_SHIFTAMT},
    {"and", .flags = CT_SIM_AND},
    {"or", .flags = CT_SIM_OR},
    {"xor", .flags = CT_SIM_XOR},
    {"max", .flags = CT_SIM_MAX},
    {"sp", .flags = CT_SIM_SPARSE},
    {"sp::ordered_metadata", .flags = CT_SIM_SPARSE},
    {"add", .flags = CT_SIM_ADD},
    {"sub", .flags = CT_SIM_SUB},
    {"subc", .flags = CT_SIM_SUB},

    {"eq", .choice = CT_SIM_EQUAL},
    {"ne", .choice = CT_SIM_LESS | CT_SIM_GREATER},
    {"lt", .choice = CT_SIM_LESS},
    {"le", .choice = CT_SIM_LESS | CT_SIM_EQUAL},
    {"gt", .choice = CT_SIM_GREATER},
    {"ge", .choice = CT_SIM_GREATER | CT_SIM_EQUAL},
    {"lo", .choice = CT_SIM_LESS},
    {"ls", .choice = CT_SIM_LESS | CT_SIM_EQUAL},
    /* "Higher" in a comparison, and the high half of a product. */
    {"hi", .flags = CT_SIM_HI, .choice = CT_SIM_GREATER},
    {"hs", .choice = CT_SIM_GREATER | CT_SIM_EQUAL},
    {"equ", .choice = CT_SIM_UNORDERED | CT_SIM_EQUAL},
    {"neu", .choice = CT_SIM_UNORDERED | CT_SIM_LESS | CT_SIM_GREATER},
    {"ltu", .choice = CT_SIM_UNORDERED | CT_SIM_LESS},
    {"leu", .choice = CT_SIM_UNORDERED | CT_SIM_LESS | CT_SIM_EQUAL},
    {"gtu", .choice = CT_SIM_UNORDERED | CT_SIM_GREATER},
    {"geu", .choice = CT_SIM_UNORDERED | CT_SIM_GREATER | CT_SIM_EQUAL},
    {"num", .choice = CT_SIM_LESS | CT_SIM_EQUAL | CT_SIM_GREATER},
    {"nan", .choice = CT_SIM_UNORDERED},

    {"finite", .choice = CT_SIM_ZERO | CT_SIM_SUBNORMAL | CT_SIM_NORMAL},
    {"infinite", .choice = CT_SIM_INFINITE},
    {"number", .choice = CT_SIM_ZERO | CT_SIM_SUBNORMAL | CT_SIM_NORMAL | CT_SIM_INFINITE},
    {"notanumber", .choice = CT_SIM_NAN},
    {"normal", .choice = CT_SIM_ZERO | CT_SIM_NORMAL},
    {"subnormal", .choice = CT_SIM_SUBNORMAL},

    {"f4e", .choice = 0x6543543243213210},
    {"b4e", .choice = 0x0123701267015670},
    {"rc8", .choice = 0x3333222211110000},
    {"ecl", .choice = 0x3333322232113210},
    {"ecr", .choice = 0x3210221011100000},
    {"rc16", .choice = 0x3232101032321010},
};

static bool is_named(const char *name, const char *word, size_t length)
{
    return *name == *word && strncmp(name, word, length) == 0 && name[length] == '\0';
}

const ct_sim_element *ct_sim_find_element(const char *word, size_t length)
{
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (is_named(elements[i].name, word, length))
            return &elements[i];
    return NULL;
}

/* Such as m16n8k16, or m8n8. */
static void read_shape(const char *word, ct_sim_variant *variant)
{
    char *end;
    variant->m = (int)strtol(word + 1, &end, 10);
    if (*end == 'n')
        variant->n = (int)strtol(end + 1, &end, 10);
    if (*end == 'k')
        variant->k = (int)strtol(end + 1, &end, 10);
}

ct_sim_variant ct_sim_read_variant(const char *opcode)
{
    ct_sim_variant variant = {0};
    int type_count = 0, layout_count = 0;
    for (const char *word = opcode; *word; word += *word == '.') {
        size_t length = strcspn(word, ".");
        const ct_sim_element *type = ct_sim_find_element(word, length);
        if (type && type_count < 4)
            variant.types[type_count++] = type;
        if (layout_count < 2 && (is_named("row", word, length) || is_named("col", word, length)))
            variant.is_by_columns[layout_count++] = *word == 'c';
        if (word[0] == 'm' && word[1] >= '1' && word[1] <= '9')
            read_shape(word, &variant);
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            if (!is_named(words[i].name, word, length))
                continue;
            variant.flags |= words[i].flags;
            variant.choice |= words[i].choice;
            if (words[i].rounding != CT_SIM_NEAREST)
                variant.rounding = words[i].rounding;
        }
        word += length;
    }
    return variant;
}

static CT_SIM_LIST(const ct_sim_variant *) numbered;

uint32_t ct_sim_number_variant(const ct_sim_variant *variant)
{
    *CT_SIM_ADD(numbered) = variant;
    return (uint32_t)numbered.count - 1;
}

const ct_sim_variant *ct_sim_variant_of(uint32_t detail)
{
    return numbered.items[detail];
}
