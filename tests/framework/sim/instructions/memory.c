/* Trials of the instructions that touch memory. */
#include "trial.h"

#include "sim/form.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    trial_visitor *visit;
    void *context;
} visitor;

static const char *const data_types[] = {"b8",  "u8",  "s8",  "b16", "u16", "s16", "b32", "u32",
                                         "s32", "f32", "b64", "u64", "s64", "f64", "b128"};

/* "generic-shared" is a generic address of shared memory. */
static const char *const spaces[] = {"global",         "shared",         "local",
                                     "generic-global", "generic-shared", "generic-local"};

static const char *modifier_of(const char *space)
{
    static const char *const modifiers[] = {".global", ".shared", ".local", ".const", ".param"};
    for (size_t i = 0; i < COUNT(modifiers); i++)
        if (strcmp(space, modifiers[i] + 1) == 0)
            return modifiers[i];
    return "";
}

/* Points %cell at 16 bytes of the thread's own, which start as its first two inputs. In global
 * memory they are its first two outputs. */
static void emit_cell(trial *it, const char *space)
{
    const char *home = strchr(space, '-') ? strchr(space, '-') + 1 : space;
    emit(it, ".reg .b64 %%cell, %%home, %%policy; createpolicy.fractional.L2::evict_last.b64 "
             "%%policy, 1.0;");
    if (strcmp(home, "shared") == 0)
        emit(it, ".shared .align 16 .b8 cells[4096];\n"
                 "mov.u64 %%home, cells; mad.wide.u32 %%home, %%thread, 16, %%home;");
    else if (strcmp(home, "local") == 0)
        emit(it, ".local .align 16 .b8 cells[16]; mov.u64 %%home, cells;");
    else
        emit(it, "mov.u64 %%home, %%out;");
    emit(it, "ld.global.v2.b64 {%%low, %%high}, [%%in]; st.%s.v2.b64 [%%home], {%%low, %%high};",
         home);
    if (home != space)
        emit(it, "cvta.%s.u64 %%cell, %%home;", home);
    else
        emit(it, "mov.u64 %%cell, %%home;");
    it->output_count = 2;
}

static void finish_with_cell(trial *it, const char *space, const visitor *to)
{
    emit(it, "ld%s.v2.b64 {%%low, %%high}, [%%cell]; st.global.v2.b64 [%%out], {%%low, %%high};",
         modifier_of(space));
    it->output_count += it->output_count % 2;
    finish_trial(it, to->visit, to->context);
}

static const char *registers_of(int count)
{
    return count == 1 ? "%v0" : count == 2 ? "{%v0, %v1}" : "{%v0, %v1, %v2, %v3}";
}

static const char *vector_of(int count)
{
    return count == 1 ? "" : count == 2 ? ".v2" : ".v4";
}

static const char *const register_names[] = {"%v0", "%v1", "%v2", "%v3"};

static int bits_of(const char *type)
{
    return element_named(type)->bits * element_named(type)->count;
}

/* A load widens an integer to its register, and a store cuts it. */
static int widened_bits(const char *type, int count)
{
    const int bits = bits_of(type);
    return *type == 'f' || bits >= 64 || (bits == 32 && count > 1) ? bits : bits == 32 ? 64 : 32;
}

static const char *policy_for(const char *words)
{
    return strstr(words, "cache_hint") ? ", %policy" : "";
}

static void visit_access(const char *stem, const char *space, int count, const char *type,
                         const visitor *to)
{
    const bool is_load = *stem == 'l', is_constant = strcmp(space, "const") == 0;
    const int bits = widened_bits(type, count), offset = 16 - count * bits_of(type) / 8;
    trial it = begin_trial(1, 64, 6, "%s%s.%s in %s", stem, vector_of(count), type, space);
    draw_inputs(&it);
    /* What may be read through a cache for constant data is not written by the kernel. */
    const bool is_read_only = strstr(stem, ".nc") || strncmp(stem, "ldu", 3) == 0;
    emit_cell(&it, is_constant ? "global" : space);
    const char *address = is_constant ? "table" : is_read_only ? "%low" : "%cell";
    if (is_constant)
        ct_text_printf(&it.declarations, ".const .align 16 .b64 table[2] = {%#llx, %#llx};\n",
                       (unsigned long long)it.inputs[0], (unsigned long long)it.inputs[1]);
    for (int i = 0; i < count; i++)
        emit_input(&it, register_names[i], bits, 2 + i);
    if (is_read_only)
        emit(&it, "ld.param.u64 %%low, [inputs];");
    const char *modifier = strstr(stem, ".global") ? "" : modifier_of(space);
    if (is_load)
        emit(&it, "%s%s%s.%s %s, [%s+%d]%s;", stem, modifier, vector_of(count), type,
             registers_of(count), address, offset, policy_for(stem));
    else
        emit(&it, "%s%s%s.%s [%%cell+%d], %s%s;", stem, modifier, vector_of(count), type, offset,
             registers_of(count), policy_for(stem));
    for (int i = 0; is_load && i < count; i++)
        emit_output(&it, register_names[i], bits);
    finish_with_cell(&it, is_constant ? "global" : space, to);
}

/* Parameters are read and written in a call. */
static void visit_parameter(int count, const char *type, const visitor *to)
{
    const char *vector = vector_of(count), *registers = registers_of(count);
    trial it = begin_trial(1, 64, 2, "ld and st%s.%s in param", vector, type);
    draw_inputs(&it);
    ct_text_printf(&it.declarations,
                   ".func (.param .align 16 .b8 result[16]) pass(.param .align 16 .b8 given[16])\n"
                   "{ .reg .b%d %%v<4>; ld.param%s.%s %s, [given+%d];\n"
                   "st.param.v2.b64 [result], {0, 0}; st.param%s.%s [result], %s; ret; }\n",
                   widened_bits(type, count), vector, type, registers,
                   16 - count * bits_of(type) / 8, vector, type, registers);
    emit(&it,
         "{ .param .align 16 .b8 there[16]; .param .align 16 .b8 back[16];\n"
         "ld.global.v2.b64 {%%low, %%high}, [%%in]; st.param.v2.b64 [there], {%%low, %%high};\n"
         "call.uni (back), pass, (there); ld.param.v2.b64 {%%low, %%high}, [back]; }");
    emit_output(&it, "%low", 64);
    emit_output(&it, "%high", 64);
    finish_trial(&it, to->visit, to->context);
}

static void visit_accesses(const visitor *to)
{
    static const char *const ordered[] = {"ld.relaxed.gpu", "ld.acquire.cta", "ld.volatile",
                                          "st.relaxed.sys", "st.release.gpu", "st.volatile"};
    for (size_t t = 0; t < COUNT(data_types); t++) {
        const char *type = data_types[t];
        for (int count = 1; count <= 4 && count * bits_of(type) <= 128; count *= 2) {
            for (size_t s = 0; s < COUNT(spaces); s++) {
                visit_access("ld", spaces[s], count, type, to);
                visit_access("st", spaces[s], count, type, to);
            }
            visit_access("ld", "const", count, type, to);
            visit_access("ldu", t % 2 ? "global" : "generic-global", count, type, to);
            /* The driver's compiler passes whole registers, and only half of a b128. */
            if (bits_of(type) < 128 && (count > 1 || bits_of(type) >= 32 || *type != 's'))
                visit_parameter(count, type, to);
            for (size_t o = 0; o < COUNT(ordered); o++)
                visit_access(ordered[o], t % 2 ? "global" : "shared", count, type, to);
        }
    }

    static const char *const qualified[] = {"ld.weak",
                                            "ld.global.nc",
                                            "ld.ca",
                                            "ld.cg",
                                            "ld.cs",
                                            "ld.lu",
                                            "ld.cv",
                                            "ld.acquire.sys",
                                            "st.weak",
                                            "st.wb",
                                            "st.cg",
                                            "st.cs",
                                            "st.wt",
                                            "st.release.cta",
                                            "ld.mmio.relaxed.sys",
                                            "st.mmio.relaxed.sys"};
    for (size_t q = 0; q < COUNT(qualified); q++)
        visit_access(qualified[q], "global", 1, "u32", to);
    static const char *const stems[] = {"ld", "ld.relaxed.gpu", "st", "st.relaxed.gpu"};
    static const char *const hints[] = {
        "L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
        "L1::no_allocate",  "L2::cache_hint",      "L2::64B",         "L2::128B",
        "L2::256B"};
    for (size_t s = 0; s < COUNT(stems); s++) {
        /* A store takes no size to prefetch. */
        for (size_t h = 0; h < COUNT(hints) - (*stems[s] == 's' ? 3 : 0); h++) {
            char stem[64];
            snprintf(stem, sizeof stem, "%s.global.%s", stems[s], hints[h]);
            visit_access(stem, "global", 1, "u32", to);
        }
    }
}

static void visit_atomic(const char *stem, const char *space, const char *operation, int count,
                         const char *type, const visitor *to)
{
    const ct_sim_element *element = element_named(type);
    const int bits = bits_of(type);
    const bool is_swap = strncmp(operation, "cas", 3) == 0, has_result = *stem == 'a';
    trial it =
        begin_trial(8, 256, 6, "%s.%s%s.%s in %s", stem, operation, vector_of(count), type, space);
    for (int thread = 0; thread < thread_count(&it); thread++) {
        uint64_t *inputs = inputs_of(&it, thread);
        for (int i = 0; i < count; i++) {
            const bool is_edge = thread < EDGE_COUNT * EDGE_COUNT && i == 0;
            const uint64_t old = is_edge ? edge_operand(&it, element, thread % EDGE_COUNT)
                                         : random_operand(&it, element, 0);
            inputs[i * bits / 64] |= old << i * bits % 64;
            inputs[2 + i] = is_edge ? edge_operand(&it, element, thread / EDGE_COUNT)
                                    : random_operand(&it, element, old);
        }
        inputs[3] = is_swap ? draw(&it) : inputs[3];
    }
    emit_cell(&it, space);
    for (int i = 0; i < count + is_swap; i++)
        emit_input(&it, register_names[i], bits, 2 + i);
    emit(&it, "%s%s.%s%s.%s %s%s[%%cell], %s%s%s;", stem, modifier_of(space), operation,
         vector_of(count), type, has_result ? registers_of(count) : "", has_result ? ", " : "",
         registers_of(count), is_swap ? ", %v1" : "", policy_for(operation));
    for (int i = 0; has_result && i < count; i++)
        emit_output(&it, register_names[i], bits);
    finish_with_cell(&it, space, to);
}

/* Each half of what is expected is right in every other thread. */
static void visit_wide_atomic(const char *stem, const char *space, const char *operation,
                              const visitor *to)
{
    trial it = begin_trial(1, 64, 6, "%s.%s.b128 in %s", stem, operation, space);
    draw_inputs(&it);
    for (int thread = 0; thread < thread_count(&it); thread++)
        for (int half = 0; half < 2; half++)
            if (thread >> half & 1)
                inputs_of(&it, thread)[2 + half] = inputs_of(&it, thread)[half];
    emit_cell(&it, space);
    emit_input(&it, "%v0", 128, 2);
    emit_input(&it, "%v1", 128, 4);
    emit(&it, "%s%s.%s.b128 %%v0, [%%cell], %%v0%s;", stem, modifier_of(space), operation,
         *operation == 'c' ? ", %v1" : "");
    emit_output(&it, "%v0", 128);
    finish_with_cell(&it, space, to);
}

static void visit_wide_atomics(const visitor *to)
{
    static const char *const stems[] = {"atom", "atom.relaxed.cta", "atom.acquire.gpu",
                                        "atom.release.sys", "atom.acq_rel"};
    for (size_t i = 0; i < COUNT(stems); i++) {
        for (size_t s = 0; s < (i ? 1 : COUNT(spaces)); s++) {
            if (strstr(spaces[s], "local"))
                continue;
            visit_wide_atomic(stems[i], spaces[s], "exch", to);
            visit_wide_atomic(stems[i], spaces[s], "cas", to);
        }
    }
}

static void visit_atomics(const visitor *to)
{
    static const char *const pairs[][2] = {
        {"and", "b32"},          {"and", "b64"},         {"or", "b32"},
        {"or", "b64"},           {"xor", "b32"},         {"xor", "b64"},
        {"add", "u32"},          {"add", "s32"},         {"add", "u64"},
        {"min", "u32"},          {"min", "s32"},         {"min", "u64"},
        {"min", "s64"},          {"max", "u32"},         {"max", "s32"},
        {"max", "u64"},          {"max", "s64"},         {"inc", "u32"},
        {"dec", "u32"},          {"add", "f32"},         {"add", "f64"},
        {"add.noftz", "f16"},    {"add.noftz", "f16x2"}, {"add.noftz", "bf16"},
        {"add.noftz", "bf16x2"}, {"exch", "b32"},        {"exch", "b64"},
        {"cas", "b16"},          {"cas", "b32"},         {"cas", "b64"}};
    static const char *const stems[] = {"atom",
                                        "red",
                                        "atom.relaxed.cta",
                                        "atom.acquire.gpu",
                                        "atom.release.sys",
                                        "atom.acq_rel",
                                        "red.relaxed.cta",
                                        "red.release.gpu",
                                        "red.sys"};
    for (size_t p = 0; p < COUNT(pairs); p++) {
        const char *operation = pairs[p][0], *type = pairs[p][1];
        const bool needs_result = strchr("ec", *operation);
        for (size_t i = 0; i < COUNT(stems); i++) {
            if (*stems[i] == 'r' && needs_result)
                continue;
            for (size_t s = 0; s < (i < 2 ? COUNT(spaces) : 1); s++)
                if (!strstr(spaces[s], "local"))
                    visit_atomic(stems[i], spaces[s], operation, 1, type, to);
            for (int count = 2; i < 2 && element_named(type)->format && count <= 4; count *= 2)
                if (bits_of(type) < 64)
                    visit_atomic(stems[i], "global", operation, count, type, to);
            char hinted[64];
            snprintf(hinted, sizeof hinted, "%s.L2::cache_hint", operation);
            if (i < 2 && *operation != 'c')
                visit_atomic(stems[i], "global", hinted, 1, type, to);
        }
    }
}

static void visit_copies(const visitor *to)
{
    static const struct {
        const char *words;
        int bytes;
    } copies[] = {{"ca.shared.global", 4},          {"ca.shared.global", 8},
                  {"ca.shared.global", 16},         {"cg.shared.global", 16},
                  {"cg.shared.global.L2::64B", 16}, {"cg.shared.global.L2::128B", 16},
                  {"ca.shared.global.L2::256B", 8}, {"ca.shared.global.L2::cache_hint", 4}};
    /* All of the bytes, the first few and then zeros, or only zeros in some threads. */
    static const char *const limits[] = {"", ", %length", ", %is_ignored"};
    for (size_t c = 0; c < COUNT(copies); c++) {
        for (size_t l = 0; l < COUNT(limits); l++) {
            trial it = begin_trial(1, 64, 4, "cp.async.%s %d%s", copies[c].words, copies[c].bytes,
                                   limits[l]);
            draw_inputs(&it);
            emit_cell(&it, "shared");
            emit(&it,
                 ".reg .b32 %%length; .reg .pred %%is_ignored;\n"
                 "rem.u32 %%length, %%thread, %d; setp.eq.u32 %%is_ignored, %%length, 1;\n"
                 "cp.async.%s [%%cell], [%%in+16], %d%s%s;\n%s",
                 copies[c].bytes + 1, copies[c].words, copies[c].bytes, limits[l],
                 policy_for(copies[c].words),
                 l ? "cp.async.wait_all;"
                   : "cp.async.commit_group; cp.async.commit_group; cp.async.wait_group 1;");
            finish_with_cell(&it, "shared", to);
        }
    }
}

static void visit_tiles(const visitor *to)
{
    for (int form = 0; form < 24; form++) {
        const int count = 1 << form % 3;
        const bool is_load = form / 3 % 2;
        const char *turn = form / 6 % 2 ? ".trans" : "", *space = form / 12 ? ".shared" : "";
        char opcode[64];
        snprintf(opcode, sizeof opcode, "%smatrix.sync.aligned.m8n8.x%d%s%s.b16",
                 is_load ? "ld" : "st", count, turn, space);
        trial it = begin_trial(1, 64, 6, "%s", opcode);
        draw_inputs(&it);
        emit_cell(&it, *space ? "shared" : "generic-shared");
        for (int i = 0; i < count; i++)
            emit_input(&it, register_names[i], 32, 2 + i);
        const char *registers = count == 1 ? "{%v0}" : registers_of(count);
        emit(&it, "bar.sync 0; %s %s, %s; bar.sync 0;", opcode, is_load ? registers : "[%cell]",
             is_load ? "[%cell]" : registers);
        for (int i = 0; i < count; i++)
            emit_output(&it, register_names[i], 32);
        finish_with_cell(&it, *space ? "shared" : "generic-shared", to);
    }
}

/* One warp reads a matrix from the inputs, or writes it over the outputs. */
static void visit_fragment(const char *use, const char *shape, const char *order, const char *type,
                           const char *space, const visitor *to)
{
    enum { WORDS = 32, BYTES = WORDS * 8 * CT_SIM_WARP };
    const bool is_load = *use == 'l';
    ct_sim_fragment fragment;
    if (!ct_sim_find_fragment(is_load ? use[5] : 'c', shape, type, *order == 'r', &fragment))
        return;
    const int bits = fragment.element_bits == 64 ? 64 : 32;
    const int count = fragment.element_count * fragment.element_bits / bits;
    const int line = *order == 'r' ? fragment.column_count : fragment.row_count;
    const bool is_shared = strcmp(space, "shared") == 0;
    trial it = begin_trial(1, CT_SIM_WARP, WORDS, "wmma.%s.%s.%s.%s in %s", use, order, shape, type,
                           space);
    draw_inputs(&it);
    emit(&it, ".reg .b%d %%v<%d>; .reg .b64 %%matrix, %%mine; .shared .align 128 .b8 tile[%d];",
         bits, count, BYTES);
    emit(&it, "mov.u64 %%mine, tile; mad.wide.u32 %%mine, %%thread, %d, %%mine;", 8 * WORDS);
    for (int i = 0; i < WORDS; i++)
        emit(&it, "ld.global.b64 %%low, [%%in+%d]; st.shared.b64 [%%mine+%d], %%low;", 8 * i,
             8 * i);
    for (int i = 0; !is_load && i < count; i++)
        emit(&it, "ld.global.b%d %%v%d, [%%in+%d];", bits, i, 8 * i);
    emit(&it, "bar.sync 0; %s;",
         is_shared ? "mov.u64 %matrix, tile"
         : is_load ? "ld.param.u64 %matrix, [inputs]"
                   : "ld.param.u64 %matrix, [outputs]");
    ct_text registers = {0};
    for (int i = 0; i < count; i++)
        ct_text_printf(&registers, "%s%%v%d%s", i ? ", " : "{", i, i == count - 1 ? "}" : "");
    ct_text_printf(&it.ptx, "wmma.%s.sync.aligned.%s.%s%s.%s %s, %s", use, order, shape,
                   modifier_of(space), type, is_load ? registers.data : "[%matrix]",
                   is_load ? "[%matrix]" : registers.data);
    ct_text_free(&registers);
    /* In shared memory the lines have their usual distance, and elsewhere a longer one. */
    if (!is_shared)
        ct_text_printf(&it.ptx, ", %d", line + 256 / fragment.element_bits);
    emit(&it, "; bar.sync 0;");
    for (int i = 0; is_load && i < count; i++)
        emit(&it, "st.global.b%d [%%out+%d], %%v%d;", bits, 8 * i, i);
    for (int i = 0; !is_load && is_shared && i < WORDS; i++)
        emit(&it, "ld.shared.b64 %%low, [%%mine+%d]; st.global.b64 [%%out+%d], %%low;", 8 * i,
             8 * i);
    it.output_count = is_load ? count : WORDS;
    finish_trial(&it, to->visit, to->context);
}

static void visit_fragments(const visitor *to)
{
    static const char *const uses[] = {"load.a", "load.b", "load.c", "store.d"};
    static const char *const shapes[] = {"m16n16k16", "m8n32k16", "m32n8k16", "m16n16k8",
                                         "m8n8k4",    "m8n8k32",  "m8n8k128"};
    static const char *const types[] = {"f16", "bf16", "tf32", "f64", "s8", "u8",
                                        "s4",  "u4",   "b1",   "f32", "s32"};
    static const char *const homes[] = {"global", "shared", "generic-global"};
    for (size_t u = 0; u < COUNT(uses); u++)
        for (size_t s = 0; s < COUNT(shapes); s++)
            for (size_t t = 0; t < COUNT(types); t++)
                for (size_t h = 0; h < 2 * COUNT(homes); h++)
                    visit_fragment(uses[u], shapes[s], h % 2 ? "row" : "col", types[t],
                                   homes[h / 2], to);
}

void visit_memory_trials(trial_visitor *visit, void *context)
{
    const visitor to = {visit, context};
    visit_accesses(&to);
    visit_atomics(&to);
    visit_wide_atomics(&to);
    visit_copies(&to);
    visit_tiles(&to);
    visit_fragments(&to);
}
