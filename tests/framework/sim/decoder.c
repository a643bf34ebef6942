/* What the decoder makes of statements, and what it refuses. */
#include "sim/decoder/decode.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/resource.h>

/* A body starts on line FIRST_LINE. */
enum { FIRST_LINE = 6 };

static ct_text ptx;
static ct_sim_module module;
static ct_sim_problem problem;
static ct_sim_kernel *kernel;

static void forget(void)
{
    if (kernel)
        ct_sim_free_kernel(kernel);
    ct_sim_free_module(&module);
    ct_text_free(&ptx);
}

TestSuite(decoder, .fini = forget);

static ct_sim_kernel *decode_again(void)
{
    return ct_sim_decode_kernel(&module, ct_sim_function_named(&module, ct_sim_word_of("k")),
                                &problem);
}

static void decode(const char *body)
{
    forget();
    problem = (ct_sim_problem){0};
    ct_text_printf(&ptx,
                   ".version 8.8\n.target sm_90\n.address_size 64\n"
                   ".file 1 \"k.cu\" .func f() { ret; }\n"
                   ".entry k(.param .u64 p) { .reg .b32 a, b; .reg .b64 w; .reg .pred q;\n%s\n}",
                   body);
    cr_assert(ct_sim_read_module(&module, ptx.data, ptx.length, &problem), "%s", problem.text);
    kernel = decode_again();
}

Test(decoder, an_operand_too_many_is_refused_by_its_line)
{
    static const char *const statements[][2] = {
        {"add.s32 a, a, b", ", b"},
        {"add.s32 a, a, b", ", b, b, b, b, b, b, b"},
        {"ld.global.u32 a, [w]", ", w"},
        {"ld.param.u64 w, [p]", ", w"},
        {"ld.global.L2::cache_hint.u32 a, [w], w", ", w"},
        {"st.global.u32 [w], a", "|b"},
        {"atom.add.u32 a, [w], 1", ", 2"},
        {"red.add.u32 [w], 1", ", 2"},
        {"cp.async.ca.shared.global [a], [w], 4, b", ", b"},
        {"cp.async.wait_all", " 0"},
        {"cvta.global.u64 w, w", ", w"},
        {"prefetch.L2 [w]", ", 0"},
        {"membar.gl", " 0"},
        {"shfl.sync.up.b32 a, b, 1, 0, -1", ", 0"},
        {"bar.sync 0, 64", ", 0"},
        {"mbarrier.try_wait.shared.b64 q, [a], w, 100", ", 0"},
        {"here: bra here", ", a"},
        {"call f, ()", ", a"},
        {"ret", " a"},
    };
    for (size_t index = 0; index < sizeof statements / sizeof *statements; ++index) {
        char text[128];
        snprintf(text, sizeof text, "%s;", statements[index][0]);
        decode(text);
        cr_expect(kernel, "%s: %s", text, problem.text);
        snprintf(text, sizeof text, "%s%s;", statements[index][0], statements[index][1]);
        decode(text);
        cr_expect(!kernel && strstr(problem.text, "line 6 of the PTX: ") &&
                      strstr(problem.text, "has too many operands"),
                  "%s: %s", text, problem.text);
    }
    decode("ld.global.v2.u32 {a, b, b}, [w];");
    cr_expect_str_eq(problem.text, "line 6 of the PTX: ld.global.v2.u32 has too many operands");
}

Test(decoder, a_lacking_instruction_is_a_stop_whatever_its_operands)
{
    static const char *const statements[] = {
        "tex.2d.v4.s32.s32 {a, a, a, a}, [w, {a, b}];",
        "tensormap.replace.tile.global_dim.global.b1024.b32 [w], 0, a;"};
    for (size_t index = 0; index < sizeof statements / sizeof *statements; ++index) {
        decode(statements[index]);
        cr_assert(kernel, "%s", problem.text);
        cr_expect_eq(kernel->code.items[0].kind, CT_SIM_STOP_AT_UNKNOWN);
    }
}

Test(decoder, each_instruction_leads_to_its_statement_and_its_source)
{
    decode(".loc 1 12 7\nld.param.u64 w, [p]; ld.global.u32 a, [w];\n"
           ".loc 1 13 9\nsetp.eq.u32 q, a, 0;\n@!q atom.add.v2.f32 {a, b}, [w+8], {a, a};");
    cr_assert(kernel, "%s", problem.text);
    size_t atomic_count = 0;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        const ct_sim_instruction *each = &kernel->code.items[at];
        const ct_sim_statement *statement = ct_sim_statement_of(kernel, each);
        cr_expect_eq(each->site.ptx_line, statement->ptx_line);
        if (each->kind != CT_SIM_ATOMIC)
            continue;
        const ct_sim_site *site = ct_sim_site_at(each->site_number);
        cr_expect(ct_sim_is(statement->text, "@!q atom.add.v2.f32 {a, b}, [w+8], {a, a};"));
        cr_expect_eq(site->ptx_line, FIRST_LINE + 4);
        cr_expect_str_eq(site->place->file, "k.cu");
        cr_expect(site->place->line == 13 && site->place->column == 9);
        atomic_count += 1;
    }
    cr_expect_eq(atomic_count, 2);
}

Test(decoder, a_kernel_is_decoded_again_from_statements_that_no_pass_has_touched)
{
    decode(".local .b8 depot[64]; .reg .b64 %SP; add.u64 w, %SP, 32; st.local.u32 [w], 1;");
    cr_assert(kernel, "%s", problem.text);
    cr_expect_str_eq(kernel->statements.items[0].opcode->text, "mov.u64");
    const ct_sim_body *body = kernel->routines.items[0].function->body;
    cr_expect_str_eq(body->statements[0].opcode->text, "add.u64");
    cr_expect(ct_sim_is(ct_sim_lone_term(&body->statements[0], 1)->name, "%SP"));

    char *opcode = strstr(ptx.data, "st.local");
    memset(opcode, '?', strlen("st.local"));
    ct_sim_kernel *again = decode_again();
    cr_assert(again, "%s", problem.text);
    cr_expect_eq(again->code.count, kernel->code.count);
    cr_expect_eq(again->objects.items[again->objects.count - 1].offset, 32);
    ct_sim_free_kernel(again);
}

Test(decoder, a_long_chain_of_pointers_is_initialised_on_a_small_stack)
{
    enum { LENGTH = 10000, STACK_BYTES = 256 << 10 };
    ct_text_printf(&ptx, ".version 8.8\n.target sm_90\n.address_size 64\n.global .u64 v0 = 7;\n");
    for (int index = 1; index <= LENGTH; ++index)
        ct_text_printf(&ptx, ".global .u64 v%d = v%d;\n", index, index - 1);
    cr_assert(ct_sim_read_module(&module, ptx.data, ptx.length, &problem));
    cr_assert_eq(setrlimit(RLIMIT_STACK, &(struct rlimit){STACK_BYTES, STACK_BYTES}), 0);
    cr_assert(ct_sim_place_variable(&module, module.variables.items[LENGTH], &problem));
    cr_expect_eq(*(const uint64_t *)module.variables.items[0]->allocation->storage, 7);
}

Test(decoder, a_vector_atomic_is_aligned_as_a_whole)
{
    decode("red.global.add.v4.f32 [w+4], {a, a, b, b};");
    cr_assert(kernel, "%s", problem.text);
    const ct_sim_instruction *first = kernel->code.items;
    while (first->kind != CT_SIM_REQUIRE_ALIGNMENT && first->kind != CT_SIM_ATOMIC)
        ++first;
    cr_expect(first->kind == CT_SIM_REQUIRE_ALIGNMENT && first->bytes == 16 && !first->text);
}
