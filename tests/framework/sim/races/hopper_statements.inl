/* The part of generator.c for asynchronous operations, clusters and dependent launches. */

#define ON_MBARRIER ".mbarrier::complete_tx::bytes"

/* Sets `%a` to some data, and `%t` to an mbarrier's address, both in one block of the cluster. */
static address draw_target(generator *self, unsigned alignment)
{
    address made = {.space = "shared"};
    const unsigned place = self->places[draw(self, self->place_count)] & -alignment;
    char rank[24] = "%cluster_ctarank";
    if (self->now->launch.cluster[0] && happens(self, 5))
        sprintf(rank, "%u", draw(self, self->now->launch.cluster[0]));
    sprintf(made.text,
            "mov.u32 %%v, %s; add.u64 %%a, %%shared, %u; mapa.shared::cluster.u64 %%a, %%a, %%v; "
            "mapa.shared::cluster.u32 %%t, phases, %%v;",
            rank, place);
    return made;
}

static void add_proxy_fence(generator *self, crowd who)
{
    add(self, who, "@%%p fence.proxy.async%s;",
        PICK(self, "", ".shared::cta", ".shared::cta", ".global"));
}

static void add_bound_copy(generator *self, crowd who)
{
    const unsigned bytes = 16U << draw(self, 4),
                   from = self->places[draw(self, self->place_count)] & -16U;
    const unsigned way = draw(self, 8), counted = way < 2 ? 4 : bytes;
    char copy[200];
    if (way < 2)
        sprintf(copy, "%s [%%a], %%lane, [%%t];",
                way ? "st.async.shared::cluster" ON_MBARRIER ".b32"
                    : "red.async.relaxed.cluster.shared::cluster" ON_MBARRIER ".add.u32");
    else if (way == 2)
        sprintf(copy,
                "cp.async.bulk.shared::cluster.shared::cta" ON_MBARRIER
                " [%%a], [tile + %u], %u, [%%t];",
                384 + from % 128, bytes);
    else
        sprintf(copy,
                "cp.async.bulk.shared::cluster.global" ON_MBARRIER
                " [%%a], [%%global + %u], %u, [%%t];",
                from, bytes);
    add(self, who, "%s @%%p mbarrier.%s [%%t], %u; @%%p %s", draw_target(self, 16).text,
        PICK(self, "arrive.expect_tx.shared::cluster.b64 _,", "expect_tx.shared::cluster.b64"),
        counted, copy);
    if (happens(self, 6))
        add(self, draw_crowd(self),
            "@%%p mbarrier.test_wait.parity.shared.b64 %%q, [phases], %u; @%%q bra NEXT; NEXT:",
            happens(self, 2));
}

static void add_grouped_copy(generator *self, crowd who)
{
    const unsigned to = self->places[draw(self, self->place_count)] & -16U;
    const unsigned from = self->places[draw(self, self->place_count)] & -16U;
    if (happens(self, 6))
        add(self, who, "@%%p cp.%s [%%global + %u], [tile + %u], %u;",
            happens(self, 6) ? "async.bulk.global.shared::cta.bulk_group"
                             : "reduce.async.bulk.global.shared::cta.bulk_group.add.u32",
            to, from, 16U << draw(self, 4));
    if (happens(self, 6))
        add(self, who, "%s @%%p cp.async.bulk.wait_group%s %u;",
            happens(self, 7) ? "@%p cp.async.bulk.commit_group;" : "", PICK(self, "", ".read"),
            happens(self, 2));
}

static void add_multiply(generator *self, crowd who)
{
    const unsigned start = self->places[draw(self, self->place_count)] & -16U;
    if (happens(self, 5))
        add(self, block_of(who),
            "add.u64 %%d, %%shared, %u; shr.u64 %%d, %%d, 4; or.b64 %%d, %%d, 0x80000; @%%p "
            "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%%t, %%t, %%t, %%t}, {%%lane, "
            "%%lane, %%lane, %%lane}, %%d, 0; %s",
            start, happens(self, 7) ? "@%p wgmma.commit_group.sync.aligned;" : "");
    if (happens(self, 6))
        add(self, happens(self, 4) ? block_of(who) : (crowd){who.warps, UINT32_MAX},
            "@%%p wgmma.wait_group.sync.aligned %u;", happens(self, 2));
}

/* Its value is used some statements later, or never. */
static void add_lingering_read(generator *self)
{
    const crowd who = draw_crowd(self);
    add(self, who, "%s @%%p ld.shared.b32 %%kept, [%%a];", draw_data(self, who, 4, true).text);
}

static void add_asynchronous(generator *self, crowd who)
{
    const crowd everyone = {UINT32_MAX, UINT32_MAX};
    if (happens(self, 2))
        add_lingering_read(self);
    if (happens(self, 2))
        add(self, who, "xor.b32 %%sum, %%sum, %%kept;");
    if (happens(self, 5))
        add_proxy_fence(self, happens(self, 4) ? everyone : draw_crowd(self));
    if (happens(self, 3))
        add(self, everyone, "bar.sync 0;");
    const unsigned way = draw(self, 3);
    if (way == 0 && self->now->launch.block[0] == MOST_THREADS)
        add_multiply(self, who);
    else if (way == 1)
        add_grouped_copy(self, who);
    else
        add_bound_copy(self, who);
}

static void add_cluster_barrier(generator *self)
{
    const crowd everyone = {UINT32_MAX, UINT32_MAX};
    const bool is_relaxed = happens(self, 2);
    if (is_relaxed && happens(self, 4))
        add(self, draw_crowd(self), "@%%p fence.acq_rel.cluster;");
    add(self, everyone, "barrier.cluster.arrive%s;", is_relaxed ? ".relaxed" : "");
    if (happens(self, 2))
        add_data_access(self, draw_crowd(self), PLAIN);
    add(self, everyone, "barrier.cluster.wait;");
}

static void add_cluster_use(generator *self, crowd who)
{
    const unsigned way = draw(self, 6);
    const address target = draw_target(self, 4);
    if (way < 2)
        add_cluster_barrier(self);
    else if (way == 2 && self->weights[MBARRIER])
        add(self, who, "%s @%%p mbarrier.arrive.shared::cluster.b64 _, [%%t];", target.text);
    else if (way == 3 && self->weights[UPDATE])
        add_update(self, who, target, "relaxed", 4);
    else
        add_load_or_store(self, who, target, "", happens(self, self->write_odds), 4);
}

static void add_dependency(generator *self)
{
    add(self, happens(self, 3) ? (crowd){UINT32_MAX, UINT32_MAX} : draw_crowd(self),
        "@%%p griddepcontrol.%s;", PICK(self, "wait", "launch_dependents"));
}

/* Departure: of the writes to a byte that go together unordered, as atomics do, only the last need
 * a proxy fence. So programs with asynchronous operations have none. */
static void suit_asynchronous(generator *self, program *made)
{
    self->weights[VOLATILE] = self->weights[ATOMIC] = self->weights[UPDATE] = 0;
    self->weights[IDIOM] = self->weights[EXIT] = 0;
    self->weights[MBARRIER] = 3;
    self->shared_odds = 5;
    made->reports_same_value = true;
}
