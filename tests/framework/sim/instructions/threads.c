/* Trials of the instructions that involve other threads, or the flow of control. */
#include "trial.h"

#include <stdio.h>

/* Each body runs in two blocks of four warps. It has the random words %a, %b and %c, the small
 * number %few, the predicate %p, and %group, which is the whole warp in even warps and one
 * of three parts of it in odd ones. Its results are %r, %s and the predicate %q. */
static const struct {
    /* The body follows, once for each word of `choices`, which stands for every $. */
    const char *choices, *body;
} families[] = {
    {"up down bfly idx", "shfl.sync.$.b32 %r|%q, %a, %b, %c, -1;"},
    {"up down bfly idx", "shfl.sync.$.b32 %r, %a, 5, 0x101f, -1;"},
    {"all any uni", "setp.ne.u32 %p, %few, 0; vote.sync.$.pred %q, %p, %group;"},
    {"all any uni", "setp.lt.u32 %p, %index, 80; vote.sync.$.pred %q, !%p, %group;"},
    {"%p !%p", "vote.sync.ballot.b32 %r, $, %group;"},
    {"b32", "match.any.sync.$ %r, %few, %group;"},
    {"b64", "mov.b64 %low, {7, %few}; match.any.sync.$ %r, %low, %group;"},
    {"b32", "div.u32 %a, %index, 50; match.all.sync.$ %r|%q, %a, %group;"},
    {"b64", "div.u32 %a, %index, 50; mov.b64 %low, {7, %a}; match.all.sync.$ %r|%q, %low, %group;"},
    {"add.u32 add.s32 min.u32 min.s32 max.u32 max.s32 xor.b32", "redux.sync.$ %r, %a, %group;"},
    {"and.b32 or.b32", "shl.b32 %a, 1, %few; xor.b32 %a, %a, 0xf0; redux.sync.$ %r, %a, %group;"},
    {"-1", "elect.sync %r|%q, $;"},
    {"b32", "bar.warp.sync -1; activemask.$ %r;"},
    {"laneid lanemask_eq lanemask_lt lanemask_le lanemask_gt lanemask_ge tid.y ntid.x ntid.z "
     "ctaid.x ctaid.z nctaid.x nctaid.y dynamic_smem_size",
     "mov.u32 %r, %$;"},

    {"bar.sync bar.cta.sync barrier.sync barrier.cta.sync.aligned",
     "st.shared.b32 [%mine], %a; $ 0; xor.b32 %b, %mine, 0x184; ld.shared.b32 %r, [%b];"},
    {"-1", "st.shared.b32 [%mine], %a; bar.warp.sync $; xor.b32 %b, %mine, 4;"
           "ld.shared.b32 %r, [%b];"},
    {"bar.arrive bar.cta.arrive barrier.arrive barrier.cta.arrive.aligned",
     "st.shared.b32 [%mine], %a; shr.u32 %b, %thread, 6; add.u32 %b, %b, 1;"
     "and.b32 %c, %thread, 32; setp.eq.u32 %p, %c, 0; @%p bra WAITS; $ %b, 64; bra DONE;"
     "WAITS: bar.sync %b, 64; ld.shared.b32 %r, [%mine+128]; DONE:"},
    {"bar.red.popc bar.cta.red.popc barrier.red.popc barrier.cta.red.popc.aligned",
     "$.u32 %r, 0, %p; shr.u32 %b, %thread, 6; add.u32 %b, %b, 1; $.u32 %s, %b, 64, !%p;"},
    {"bar.red.and bar.red.or barrier.red.and barrier.red.or",
     "setp.lt.u32 %p, %index, 130; $.pred %q, 0, %p; $.pred %p, 1, !%p; selp.b32 %r, 1, 0, %p;"},
    {"membar.cta membar.gl membar.sys fence.sc.cta fence.acq_rel.gpu fence.sys fence.acquire.gpu "
     "fence.release.gpu",
     "st.shared.b32 [%mine], %a; $; bar.sync 0; xor.b32 %b, %mine, 256; ld.shared.b32 %r, [%b];"},

#define BARRIER(count)                                                            \
    "setp.eq.u32 %p, %thread, 0; @%p mbarrier.init.shared.b64 [gate], " count ";" \
    "bar.sync 0; st.shared.b32 [%mine], %a;"
#define AWAIT(how) "AGAIN: mbarrier." how "; @!%q bra AGAIN;"
#define NEIGHBOUR "xor.b32 %b, %mine, 256; ld.shared.b32 %r, [%b];"
    {"test_wait try_wait test_wait.acquire.cta",
     BARRIER("128") "mbarrier.arrive.release.cta.shared.b64 %low, [gate];" AWAIT(
         "$.shared.b64 %q, [gate], %low") NEIGHBOUR
     "bar.sync 0; @%p mbarrier.inval.shared.b64 [gate];"},
    {"arrive arrive_drop", BARRIER("256") "mbarrier.$.shared.b64 _, [gate], 2;" AWAIT(
                               "try_wait.parity.shared.b64 %q, [gate], 0") NEIGHBOUR},
    {"arrive arrive_drop", BARRIER("9") "@%p mbarrier.$.noComplete.shared.b64 %low, [gate], 2;"
                                        "@%p mbarrier.pending_count.b64 %r, %low;"
                                        "@%p mbarrier.test_wait.shared.b64 %q, [gate], %low;"},
    {"arrive.shared arrive.noinc.shared",
     "setp.eq.u32 %p, %thread, 0;"
     "@%p mbarrier.init.shared.b64 [gate], 128; bar.sync 0;"
     "cp.async.ca.shared.global [%mine], [%in], 4; cp.async.mbarrier.$.b64 [gate];"
     "cp.async.wait_all; bar.sync 0;"
     "mbarrier.test_wait.parity.shared.b64 %q, [gate], 0;" NEIGHBOUR},

    {"global shared local",
     ".local .b32 own; cvta.local.u64 %low, own; isspacep.$ %q, %low;"
     "cvta.shared.u64 %low, words; isspacep.$ %p, %low; selp.b32 %r, 1, 0, %p;"
     "cvta.global.u64 %low, %in; isspacep.$ %p, %low; selp.b32 %s, 1, 0, %p;"},
    {"global shared local const param",
     "cvta.const.u64 %low, table; @%p cvta.global.u64 %low, %in; isspacep.$ %q, %low;"
     "mov.u64 %high, inputs; cvta.param.u64 %high, %high; @%p cvta.shared.u64 %high, words;"
     "isspacep.$ %p, %high; selp.b32 %r, 1, 0, %p;"},
    {"discard.global.L2 discard.L2 applypriority.global.L2::evict_normal "
     "applypriority.L2::evict_normal",
     "mov.u64 %low, %out;"
     "setp.eq.u32 %p, %thread, 0; @%p $ [%low], 128; bar.sync 0;"
     "st.global.b64 [%out], 0; st.global.b64 [%out+8], 0; st.global.b64 [%out+16], 0;"},
    {"4 64", ".reg .b64 %first, %top; cvt.u64.u32 %low, %few; mad.lo.u64 %low, %low, 4, 8;"
             "alloca.u64 %first, %low, $; st.local.b32 [%first+4], %a; stacksave.u64 %top;"
             "alloca.u64 %high, 8; st.local.b32 [%high], %b;"
             "{ .param .b32 n, f; st.param.b32 [n], %few; call (f), factorial, (n);"
             "ld.param.b32 %c, [f]; } ld.local.b32 %s, [%high]; stackrestore.u64 %top;"
             "alloca.u64 %high, 16; st.local.b32 [%high+4], %c; ld.local.b32 %r, [%first+4];"
             "rem.u64 %low, %first, $; setp.eq.u64 %q, %low, 0;"},
    {"pmevent pmevent.mask", "$ 3; mov.b32 %r, %a;"},
    {"shared local", ".$ .b32 own[128]; mov.u64 %low, own; mad.wide.u32 %low, %thread, 4, %low;"
                     "cvta.$.u64 %high, %low; st.b32 [%high], %a; cvta.to.$.u64 %low, %high;"
                     "ld.$.b32 %r, [%low];"},
    {"const", "cvta.$.u64 %high, table; ld.b32 %r, [%high+4]; cvta.to.$.u64 %low, %high;"
              "ld.$.b32 %s, [%low+8];"},
    {"param", "mov.u64 %low, inputs; cvta.$.u64 %low, %low; ld.b64 %low, [%low];"
              "ld.b32 %r, [%low];"},
    {"prefetch.global.L1 prefetch.L2 prefetch.global.L2::evict_last "
     "prefetch.global.L2::evict_normal prefetchu.L1",
     "$ [%in]; ld.global.b32 %r, [%in];"},
    {"L2::evict_normal L2::evict_first L2::evict_last.L2::evict_unchanged",
     "createpolicy.fractional.$.b64 %low, 0.5; ld.global.L2::cache_hint.b32 %r, [%in], %low;"},
    {"local",
     ".local .b32 own; st.local.b32 [own], %a; prefetch.$.L1 [own]; ld.local.b32 %r, [own];"},
    {"griddepcontrol.launch_dependents griddepcontrol.wait", "$; mov.b32 %r, %a;"},
    {"100", "nanosleep.u32 $; mov.b32 %r, %a;"},

    {"bra", "AGAIN: mad.lo.u32 %r, %r, 3, %a; add.u32 %s, %s, 1; setp.le.u32 %p, %s, %few;"
            "@%p $ AGAIN;"},
    {"bra.uni", "setp.lt.u32 %p, %thread, 64; @!%p $ OVER; mov.b32 %r, %a; OVER:"},
    {"%few", "WAYS: .branchtargets A, B, C, B; and.b32 %b, $, 3; brx.idx %b, WAYS;"
             "A: add.u32 %r, %r, 1; B: add.u32 %r, %r, 10; C: add.u32 %r, %r, 100;"},
    {"uni", "WAYS: .branchtargets A, B; shr.u32 %b, %thread, 6; brx.idx.$ %b, WAYS;"
            "A: add.u32 %r, %r, 1; B: add.u32 %r, %r, 10;"},
    {"factorial", "{ .param .b32 n, f; st.param.b32 [n], %few; call (f), $, (n);"
                  "ld.param.b32 %r, [f]; }"},
    {"%low", "mov.u64 %low, factorial; @%p mov.u64 %low, twice;"
             "{ .param .b32 n, f; st.param.b32 [n], %few;"
             "kind: .callprototype (.param .b32 _) _ (.param .b32 _);"
             "call (f), $, (n), kind; ld.param.b32 %r, [f]; }"},
    {"exit ret", "@%p $; mov.b32 %r, %a; bar.sync 0;"},
    {"trap brkpt", "setp.gt.u32 %p, %thread, 999; @%p $; mov.b32 %r, %a;"},
};

static void emit_start(trial *it)
{
    ct_text_printf(
        &it->declarations, "%s",
        ".const .align 4 .b32 table[4] = {3, 5, 8};\n"
        ".func (.param .b32 result) twice(.param .b32 given)\n"
        "{ .reg .b32 %n; ld.param.b32 %n, [given]; add.u32 %n, %n, %n;\n"
        "st.param.b32 [result], %n; ret.uni; }\n"
        ".func (.param .b32 result) factorial(.param .b32 given)\n"
        "{ .reg .b32 %n, %f; .reg .pred %is_0; ld.param.b32 %n, [given]; mov.b32 %f, 1;\n"
        "setp.eq.u32 %is_0, %n, 0; @%is_0 bra DONE; sub.u32 %f, %n, 1;\n"
        "{ .param .b32 n, f; st.param.b32 [n], %f; call (f), factorial, (n);\n"
        "ld.param.b32 %f, [f]; } mul.lo.u32 %f, %f, %n;\n"
        "DONE: st.param.b32 [result], %f; ret; }\n");
    emit_input(it, "%a", 32, 0);
    emit_input(it, "%b", 32, 1);
    emit_input(it, "%c", 32, 2);
    emit_input(it, "%few", 32, 3);
    emit_input(it, "%p", 1, 4);
    emit_input(it, "%group", 32, 5);
    emit(it, "%s",
         ".shared .align 512 .b32 words[128]; .shared .b64 gate;\n"
         ".reg .b32 %r, %s, %mine; .reg .pred %q; mov.b32 %r, 0; mov.b32 %s, 0;\n"
         "setp.ne.u32 %q, 0, 0; mov.u32 %mine, words; mad.lo.u32 %mine, %thread, 4, %mine;");
}

static void fill_inputs(trial *it)
{
    static const uint32_t parts[] = {0x00f0f00f, 0x8f000f10, 0x700f00e0};
    draw_inputs(it);
    for (int thread = 0; thread < thread_count(it); thread++) {
        uint64_t *inputs = inputs_of(it, thread);
        inputs[3] %= 9;
        inputs[4] %= 2;
        inputs[5] = UINT32_MAX;
        for (size_t i = 0; thread / 32 % 2 && i < COUNT(parts); i++)
            inputs[5] = parts[i] >> thread % 32 & 1 ? parts[i] : inputs[5];
    }
}

void visit_thread_trials(trial_visitor *visit, void *context)
{
    for (size_t f = 0; f < COUNT(families); f++) {
        char choice[64];
        int length;
        for (const char *rest = families[f].choices; sscanf(rest, "%63s%n", choice, &length) == 1;
             rest += length) {
            ct_text body = {0};
            trial hasher = {0};
            for (const char *letter = families[f].body; *letter; letter++) {
                hasher.random_state = draw(&hasher) + (uint8_t)*letter;
                ct_text_printf(&body, "%.*s", *letter == '$' ? 63 : 1,
                               *letter == '$' ? choice : letter);
            }
            trial it = begin_trial(2, 128, 6, "%s in body %04x", choice,
                                   (unsigned)(draw(&hasher) & 0xffff));
            fill_inputs(&it);
            emit_start(&it);
            emit(&it, "%s", body.data);
            ct_text_free(&body);
            emit_output(&it, "%r", 32);
            emit_output(&it, "%s", 32);
            emit_output(&it, "%q", 1);
            finish_trial(&it, visit, context);
        }
    }
}
