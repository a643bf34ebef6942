/* Plain bulk copies and reductions; and what the blocks of a cluster do together. */
#include "trial.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define POLICY "createpolicy.fractional.L2::evict_first.b64 %x, 1.0;"
#define LOAD "@%p cp.async.bulk.shared::cluster.global" ON_MBARRIER
/* `%a` and `%b` are the tile and the mbarrier of a neighbour. */
#define NEIGHBOUR                                                                                 \
    "xor.b32 %i, %rank, 1; mapa.shared::cluster.u32 %a, %tile, %i; mapa.shared::cluster.u32 %b, " \
    "%bar, %i;"
#define MEET "barrier.cluster.arrive; barrier.cluster.wait;"
/* Keeps `%r0` in the thread's word of the tile. */
#define KEEP "mad.lo.u32 %i, %t, 4, %tile; st.shared.b32 [%i + 16384], %r0;"

typedef struct {
    const char *name, *body;
} named;

void try_copies(void)
{
    static const named copies[] = {
        {"load", EXPECT("4112") LOAD " [%tile + 48], [%in + 32784], 4112, [%bar];" AWAIT},
        {"two loads, counted after them", POLICY LOAD
         ".L2::cache_hint [%tile], [%in + 32768], 16, [%bar], %x;" LOAD
         " [%tile + 64], [%in + 40000], 32, [%bar];"
         "@%p mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%bar], 40;" EXPECT("8") AWAIT},
        {"counts without a copy",
         EXPECT("64") "@%p mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%bar], 60; bar.sync 0;"
                      "mbarrier.test_wait.parity.shared::cta.b64 %q, [%bar], 0; selp.b32 %r0, 1, "
                      "2, %q;" KEEP
                      "bar.sync 0; @%p mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%bar], "
                      "4;" AWAIT},
        {"a store from each thread",
         "mad.lo.u32 %a, %t, 48, %tile; mad.wide.u32 %x, %t, 64, %out;"
         "cp.async.bulk.global.shared::cta.bulk_group [%x], [%a], 32; cp.async.bulk.commit_group;"
         "cp.async.bulk.wait_group.read 0; st.shared.b32 [%a], %t; cp.async.bulk.wait_group 0;"},
        {"setmaxnreg",
         "setmaxnreg.dec.sync.aligned.u32 40; bar.sync 0; setmaxnreg.inc.sync.aligned.u32 64;"},
        {"prefetch", "cp.async.bulk.prefetch.L2.global [%in], 256;"},
    };
    for (size_t index = 0; index < COUNT(copies); ++index)
        run(&(trial){.body = copies[index].body}, "", "%s", copies[index].name);
    static const char *const reductions[] = {
        "add.u32", "add.s32", "add.u64",  "min.u32",  "min.s32",       "min.u64",       "min.s64",
        "max.u32", "max.s32", "max.u64",  "max.s64",  "inc.u32",       "dec.u32",       "and.b32",
        "or.b32",  "xor.b32", "and.b64",  "or.b64",   "xor.b64",       "add.f32",       "add.f64",
        "min.f16", "max.f16", "min.bf16", "max.bf16", "add.noftz.f16", "add.noftz.bf16"};
    for (size_t index = 0; index < COUNT(reductions); ++index)
        run(&(trial){.body = "@%p cp.reduce.async.bulk.global.shared::cta.bulk_group.$ [%out], "
                             "[%tile], 32768;" DRAIN},
            reductions[index], "reduce %s", reductions[index]);
}

void try_clusters(void)
{
    static const char *const registers[] = {
        "%cluster_ctarank",  "%cluster_nctarank", "%cluster_ctaid.x", "%cluster_ctaid.y",
        "%cluster_nctaid.x", "%cluster_nctaid.y", "%clusterid.x",     "%clusterid.y",
        "%nclusterid.x",     "%nclusterid.y"};
    for (unsigned shape = 0; shape < 4; ++shape) {
        trial what = {"mov.u32 %r0, $;" KEEP,
                      .cluster = {shape ? 1 + shape % 2 : 0, 1 + shape / 2}};
        for (size_t index = 0; index < COUNT(registers); ++index)
            run(&what, registers[index], "%s in %u x %u", registers[index], what.cluster[0],
                what.cluster[1]);
        what.body = "mov.pred %q, %is_explicit_cluster; selp.b32 %r0, 1, 2, %q;" KEEP;
        run(&what, "", "%%is_explicit_cluster in %u x %u", what.cluster[0], what.cluster[1]);
    }
    static const named together[] = {
        {"remote store",
         NEIGHBOUR "mad.lo.u32 %a, %t, 8, %a; st.shared::cluster.v2.b32 [%a], {%t, %rank};"},
        {"remote load", "mov.b32 %r0, %rank;" KEEP MEET NEIGHBOUR
                        "ld.shared::cluster.b32 %r0, [%a + 16400];" MEET KEEP},
        {"remote atomics", "mapa.shared::cluster.u32 %a, %tile, 2; "
                           "red.relaxed.cluster.shared::cluster.add.u32 [%a], %t;"
                           "atom.shared::cluster.max.u32 %r0, [%a + 4], %rank;"},
        {"generic address", "cvta.shared.u64 %x, tile; xor.b32 %i, %rank, 3; mapa.u64 %x, %x, %i;"
                            "getctarank.u64 %r0, %x; @%p st.b32 [%x], %rank;" KEEP},
        {"rank of an address", NEIGHBOUR
         "getctarank.shared::cluster.u32 %r0, %a; getctarank.shared::cluster.u32 %r1, %tile;"
         "mad.lo.u32 %r0, %r0, 16, %r1;" KEEP},
        {"remote arrival",
         NEIGHBOUR "@%p st.shared::cluster.b32 [%a], %rank;"
                   "@%p mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%b];" AWAIT
                   "ld.shared.b32 %r0, [%tile];" KEEP},
        {"relaxed barrier", "fence.mbarrier_init.release.cluster; fence.acq_rel.cluster; "
                            "barrier.cluster.arrive.relaxed; barrier.cluster.wait;"},
        {"multicast", "setp.eq.and.u32 %q, %rank, 1, %p; mov.b16 %h, 11;"
                      "@%q cp.async.bulk.shared::cluster.global" ON_MBARRIER
                      ".multicast::cluster [%tile + 16], [%in + 32768], 512, [%bar], %h;"
                      "setp.eq.u32 %q, %rank, 2; selp.b32 %a, 0, 512, %q;" EXPECT("%a") AWAIT},
        {"copy to a neighbour",
         NEIGHBOUR EXPECT("256") "mad.lo.u32 %i, %rank, 32, %tile;"
                                 "@%p cp.async.bulk.shared::cluster.shared::cta" ON_MBARRIER
                                 " [%a + 1024], [%i], 256, [%b];" AWAIT},
        {"reduce to a neighbour",
         NEIGHBOUR EXPECT("256") "mad.lo.u32 %i, %rank, 32, %tile;"
                                 "@%p cp.reduce.async.bulk.shared::cluster.shared::cta" ON_MBARRIER
                                 ".add.u32 [%a + 1024], [%i], 256, [%b];" AWAIT},
        {"st.async", NEIGHBOUR EXPECT("3072") "mad.lo.u32 %a, %t, 32, %a; cvt.u64.u32 %x, %t;"
                                              "st.async.weak.shared::cluster" ON_MBARRIER
                                              ".v4.b32 [%a], {%t, %rank, %t, %t}, [%b];"
                                              "st.async.weak.shared::cluster" ON_MBARRIER
                                              ".b64 [%a + 16], %x, [%b];" AWAIT},
        {"red.async",
         NEIGHBOUR EXPECT("512") "red.async.relaxed.cluster.shared::cluster" ON_MBARRIER
                                 ".add.u32 [%a], %t, [%b];" AWAIT},
    };
    for (size_t index = 0; index < COUNT(together); ++index)
        run(&(trial){together[index].body, .cluster = {2, 2}}, "", "%s", together[index].name);
    run(&(trial){"", .cluster = {3, 1}}, "", "a cluster that does not divide the grid");
}
