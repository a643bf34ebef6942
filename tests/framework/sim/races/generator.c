/* Each program has a few actors, a few addresses and only some kinds of statement, so that accesses
 * meet often and rare combinations are not drowned out. */
#include "generator.h"

#include "support/hash.h"

#include <assert.h>
#include <stdio.h>

enum { ACTORS = 5, PLACES = 3, DATA_BYTES = 512, FLAGS = 640 };

typedef struct {
    /* A bit for each warp of each block. */
    uint32_t warps, lanes;
} crowd;

typedef enum {
    PLAIN,
    VOLATILE,
    ATOMIC,
    UPDATE,
    FENCE,
    MESSAGE,
    LOCK,
    BARRIER,
    NAMED_BARRIER,
    SYNC_WARP,
    MBARRIER,
    COPY,
    IDIOM,
    ASYNCHRONOUS,
    CLUSTER,
    DEPENDENCY,
    EXIT,
    KIND_COUNT
} kind;

typedef struct {
    uint64_t seed, draws;
    work *now;
    unsigned weights[KIND_COUNT], write_odds, crowd_odds, shared_odds, narrow_odds, width_odds,
        relay_odds;
    crowd actors[ACTORS];
    unsigned actor_count, places[PLACES], place_count, warp_count;
} generator;

static uint32_t draw(generator *self, uint32_t count)
{
    assert(count);
    return (uint32_t)(ct_hash(self->seed, self->draws++) % count);
}

/* Odds are in eighths. */
static bool happens(generator *self, unsigned odds)
{
    return draw(self, 8) < odds;
}

#define PICK(self, ...) \
    ((const char *[]){  \
        __VA_ARGS__})[draw(self, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

/* `%p` holds for the crowd. In the text, `%a` is an address and `%v` and `%d` are new values. */
CT_PRINTF_(3) static void add(generator *self, crowd who, const char *format, ...)
{
    if (self->now->statement_count == MOST_STATEMENTS)
        return;
    char *text = self->now->statements[self->now->statement_count++];
    const int length = sprintf(text,
                               "and.b32 %%t, %%warp, %u; setp.ne.u32 %%p, %%t, 0; and.b32 %%t, "
                               "%%lane, %u; setp.ne.and.u32 %%p, %%t, 0, %%p; ",
                               who.warps, who.lanes);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof *self->now->statements - (size_t)length, format, arguments);
    va_end(arguments);
}

static crowd draw_actor(generator *self)
{
    return self->actors[draw(self, self->actor_count)];
}

static crowd draw_crowd(generator *self)
{
    crowd who = draw_actor(self);
    if (!happens(self, self->crowd_odds))
        return who;
    const uint32_t lanes[] = {UINT32_MAX,
                              who.lanes | draw_actor(self).lanes | draw_actor(self).lanes,
                              who.lanes | draw(self, UINT32_MAX), 0xffffU << draw(self, 17)};
    who.lanes = lanes[draw(self, 4)];
    who.warps |= happens(self, 2) ? draw_actor(self).warps : 0;
    return who;
}

static crowd block_of(crowd who)
{
    const unsigned block = (unsigned)__builtin_ctz(who.warps) / MOST_WARPS;
    return (crowd){((1U << MOST_WARPS) - 1) << block * MOST_WARPS, UINT32_MAX};
}

/* Sets `%a`, and gives the space. */
typedef struct {
    const char *space;
    char text[200];
} address;

static address address_in(bool is_shared, unsigned first, unsigned group_bits, unsigned step,
                          unsigned size)
{
    address made = {.space = is_shared ? "shared" : "global"};
    sprintf(made.text,
            "shr.u32 %%t, %%laneid, %u; mad.lo.u32 %%t, %%t, %u, %u; rem.u32 %%t, %%t, %u; "
            "cvt.u64.u32 %%a, %%t; add.u64 %%a, %%a, %%%s;",
            group_bits, step, first, size, made.space);
    return made;
}

static address draw_data(generator *self, crowd who, unsigned bytes, bool is_shared)
{
    const unsigned place = (self->places[draw(self, self->place_count)] +
                            (happens(self, self->width_odds) ? draw(self, 8) : 0)) &
                           -bytes;
    if (!(who.lanes & (who.lanes - 1)) || happens(self, 2))
        return address_in(is_shared, place, 0, 0, DATA_BYTES);
    return address_in(is_shared, happens(self, 4) ? place & -(32 * bytes) : place,
                      happens(self, 6) ? 0 : draw(self, 5),
                      bytes * (happens(self, 6) ? 1 : 2 + draw(self, 3)), DATA_BYTES);
}

static address draw_flag(generator *self)
{
    const bool is_shared = happens(self, self->shared_odds);
    const unsigned place = happens(self, 1) && !self->weights[ASYNCHRONOUS]
                               ? self->places[0]
                               : FLAGS + 4 * draw(self, 2);
    return address_in(is_shared, place, 0, 0, MEMORY_BYTES);
}

static const char *draw_scope(generator *self)
{
    return happens(self, self->narrow_odds) ? "cta" : PICK(self, "gpu", "sys");
}

/* What becomes of a value: it decides a branch, is used, or is dropped. */
static const char *draw_use(generator *self)
{
    return PICK(self, "setp.eq.u32 %q, %v, 7777; @%q bra END;",
                "setp.eq.u32 %q, %v, 7777; @%q bra END;", "xor.b32 %sum, %sum, %v;", "");
}

static void add_load_or_store(generator *self, crowd who, address at, const char *order,
                              bool is_write, unsigned bytes)
{
    const char *type = bytes == 16  ? "v2.b64"
                       : bytes == 8 ? "b64"
                       : bytes == 4 ? "b32"
                       : bytes == 2 ? "b16"
                                    : "b8";
    const char *value = bytes == 16 ? "{%d, %d}" : bytes == 8 ? "%d" : "%v";
    if (is_write)
        add(self, who, "%s mov.b32 %%v, %s; cvt.u64.u32 %%d, %%v; @%%p st%s.%s.%s [%%a], %s;",
            at.text, PICK(self, "0", "1", "258", "%laneid"), order, at.space, type, value);
    else
        add(self, who, "%s @%%p ld%s.%s.%s %s, [%%a]; %s%s", at.text, order, at.space, type, value,
            bytes < 8 ? "" : "cvt.u32.u64 %v, %d; ", draw_use(self));
}

static void add_strong(generator *self, crowd who, address at, bool is_write, bool is_ordering,
                       unsigned bytes)
{
    char order[32];
    sprintf(order, ".%s.%s",
            !is_ordering ? "relaxed"
            : is_write   ? "release"
                         : "acquire",
            draw_scope(self));
    add_load_or_store(self, who, at, order, is_write, bytes);
}

static void add_update(generator *self, crowd who, address at, const char *order, unsigned bytes)
{
    if (bytes == 8)
        add(self, who, "%s @%%p atom.%s.%s.%s.add.u64 %%d, [%%a], 1; cvt.u32.u64 %%v, %%d; %s",
            at.text, order, draw_scope(self), at.space, draw_use(self));
    else
        add(self, who, "%s @%%p atom.%s.%s.%s.%s; %s", at.text, order, draw_scope(self), at.space,
            PICK(self, "add.u32 %v, [%a], 1", "add.u32 %v, [%a], 0", "exch.b32 %v, [%a], 0",
                 "cas.b32 %v, [%a], 0, 1", "cas.b32 %v, [%a], 1, 1"),
            draw_use(self));
}

static void add_fence(generator *self, crowd who)
{
    add(self, who, "@%%p fence.%s.%s;",
        PICK(self, "sc", "sc", "acq_rel", "acq_rel", "acquire", "release"), draw_scope(self));
}

static void add_data_access(generator *self, crowd who, kind what)
{
    const unsigned least = what == UPDATE ? 2 : 0, most = what == PLAIN || what == VOLATILE ? 4 : 3;
    const unsigned bytes =
        happens(self, self->width_odds) ? 1U << (least + draw(self, most - least + 1)) : 4;
    const address at = draw_data(self, who, bytes, happens(self, self->shared_odds));
    const bool is_write = happens(self, self->write_odds);
    if (what == UPDATE)
        add_update(self, who, at,
                   self->weights[MESSAGE] ? PICK(self, "relaxed", "relaxed", "acq_rel") : "relaxed",
                   bytes);
    else if (what == ATOMIC)
        add_strong(self, who, at, is_write, self->weights[MESSAGE] && happens(self, 2), bytes);
    else
        add_load_or_store(self, who, at, what == VOLATILE ? ".volatile" : "", is_write, bytes);
}

/* One side of a release and an acquire, which may lack its order. */
static void add_flag_access(generator *self, crowd who, address flag, bool is_write)
{
    const bool is_ordering = happens(self, 4), is_fenced = !is_ordering && happens(self, 6);
    const unsigned way = draw(self, 3), bytes = happens(self, self->width_odds / 2) ? 1 : 4;
    if (is_fenced && is_write)
        add_fence(self, who);
    if (is_ordering && !is_write && self->weights[IDIOM] && happens(self, 4))
        add(self, who,
            "%s @%%p ld.acquire.gpu.%s.b32 %%v, [%%a]; shfl.sync.idx.b32 %%v, %%v, 0, 31, "
            "0xffffffff;",
            flag.text, flag.space);
    else if (way == 0)
        add_update(
            self, who, flag,
            is_ordering ? PICK(self, is_write ? "release" : "acquire", "acq_rel") : "relaxed", 4);
    else if (way == 1 && !is_ordering)
        add_load_or_store(self, who, flag, ".volatile", is_write, bytes);
    else
        add_strong(self, who, flag, is_write, is_ordering, bytes);
    if (is_fenced && !is_write)
        add_fence(self, who);
}

static void add_message(generator *self)
{
    const address flag = draw_flag(self);
    for (unsigned count = happens(self, 7) + happens(self, 2); count--;)
        add_flag_access(self, draw_crowd(self), flag, true);
    if (happens(self, 7))
        add_flag_access(self, draw_crowd(self), flag, false);
}

static void add_lock(generator *self, crowd who)
{
    const address lock = address_in(false, FLAGS + 8, 0, 0, MEMORY_BYTES);
    add(self, who,
        "%s @%%p atom.%s.%s.global.cas.b32 %%v, [%%a], 0, 1; setp.eq.u32 %%q, %%v, 7777; @%%q bra "
        "END;",
        lock.text, PICK(self, "relaxed", "acquire"), draw_scope(self));
    if (happens(self, 5))
        add_fence(self, who);
    add_data_access(self, who, PLAIN);
    if (happens(self, 7))
        add_fence(self, who);
    add(self, who, "%s @%%p %s;", lock.text,
        PICK(self, "st.volatile.global.b32 [%a], 0", "st.release.gpu.global.b32 [%a], 0",
             "atom.global.exch.b32 %v, [%a], 0"));
}

static void add_named_barrier(generator *self, crowd who)
{
    const uint32_t block = (unsigned)__builtin_ctz(who.warps) / MOST_WARPS * MOST_WARPS;
    const crowd one = {who.warps, UINT32_MAX},
                other = {1U << (block + draw(self, self->warp_count)), UINT32_MAX};
    if (one.warps == other.warps) {
        add(self, one, "@%%p bar.sync 1, 32;");
    } else if (happens(self, 4)) {
        add(self, (crowd){one.warps | other.warps, UINT32_MAX}, "@%%p bar.sync 1, 64;");
    } else {
        add(self, one, "@%%p bar.arrive 2, 64;");
        add_data_access(self, draw_crowd(self), PLAIN);
        add(self, other, "@%%p bar.sync 2, 64;");
    }
}

static void add_mbarrier_use(generator *self, crowd who)
{
    if (happens(self, 4))
        add(self, who, "@%%p mbarrier.arrive.shared.b64 %%d, [phases];");
    else
        add(self, draw_crowd(self),
            "@%%p mbarrier.test_wait.parity.shared.b64 %%q, [phases], 0; @%%q bra NEXT; NEXT:");
}

static void add_copy(generator *self, crowd who)
{
    const unsigned bytes = 4U << draw(self, 3);
    if (happens(self, 6)) {
        const address from = draw_data(self, who, bytes, false),
                      to = draw_data(self, who, bytes, true);
        add(self, who,
            "%s mov.b64 %%d, %%a; %s @%%p cp.async.ca.shared.global [%%a], [%%d], %u, %u;",
            from.text, to.text, bytes, happens(self, 7) ? bytes : draw(self, 2) * 3);
    }
    if (happens(self, 6))
        add(self, who, "%s",
            PICK(self, "@%p cp.async.wait_all;",
                 "@%p cp.async.commit_group; @%p cp.async.wait_group 1;",
                 self->weights[MBARRIER] ? "@%p cp.async.mbarrier.arrive.noinc.shared.b64 [phases];"
                                         : "@%p cp.async.commit_group; @%p cp.async.wait_group 0;",
                 self->weights[MBARRIER] ? "@%p cp.async.mbarrier.arrive.shared.b64 [phases];"
                                         : "@%p cp.async.wait_all;"));
}

static void add_idiom(generator *self, crowd who)
{
    const address at = draw_data(self, who, 4, false);
    add(self, who, "%s %s", at.text,
        PICK(self, "@%p ld.global.nc.b32 %v, [%a];",
             "vote.sync.ballot.b32 %v, %p, 0xffffffff; @%p st.global.b32 [%a], %v;",
             "{ .reg .b64 %word; and.b64 %word, %a, -4; @%p ld.global.b32 %v, [%word]; xor.b32 %t, "
             "%v, 256; @%p atom.global.cas.b32 %t, [%word], %v, %t; setp.eq.u32 %q, %t, 7777; @%q "
             "bra END; }"));
}

#include "hopper_statements.inl"

static kind draw_kind(generator *self)
{
    unsigned total = 0;
    for (kind what = 0; what < KIND_COUNT; ++what)
        total += self->weights[what];
    kind what = 0;
    for (unsigned left = draw(self, total); left >= self->weights[what]; ++what)
        left -= self->weights[what];
    return what;
}

static void add_statements(generator *self)
{
    const kind what = draw_kind(self);
    const crowd actor = draw_actor(self);
    const uint32_t lanes = happens(self, 2) ? UINT32_MAX : actor.lanes | draw_crowd(self).lanes;
    switch (what) {
    case FENCE:
        add_fence(self, draw_crowd(self));
        break;
    case MESSAGE:
        add_message(self);
        break;
    case LOCK:
        add_lock(self, actor);
        break;
    case BARRIER:
        add(self, block_of(actor), "%s",
            PICK(self, "@%p bar.sync 0;", "bar.sync 0;",
                 "@%p bra OTHER; bar.sync 0; bra NEXT; OTHER: bar.sync 0; NEXT:"));
        break;
    case NAMED_BARRIER:
        add_named_barrier(self, actor);
        break;
    case SYNC_WARP:
        add(self, (crowd){actor.warps, lanes}, "@%%p bar.warp.sync %u;", lanes);
        break;
    case MBARRIER:
        add_mbarrier_use(self, actor);
        break;
    case COPY:
        add_copy(self, draw_crowd(self));
        break;
    case IDIOM:
        add_idiom(self, draw_crowd(self));
        break;
    case ASYNCHRONOUS:
        add_asynchronous(self, actor);
        break;
    case CLUSTER:
        add_cluster_use(self, draw_crowd(self));
        break;
    case DEPENDENCY:
        add_dependency(self);
        break;
    case EXIT:
        add(self, (crowd){actor.warps, lanes}, "@%%p exit;");
        break;
    default:
        add_data_access(self, draw_crowd(self), what);
    }
}

/* Four lanes read one word, and only the outer two meet before it is written. */
static void add_broadcast(generator *self)
{
    const unsigned warps = draw_actor(self).warps, lane = draw(self, 4);
    const address word = address_in(happens(self, 4), 4 * draw(self, 48), 0, 0, DATA_BYTES);
    add_load_or_store(self, (crowd){warps, 0xfU << lane}, word, "", false, 4);
    add(self, (crowd){warps, 0x9U << lane}, "@%%p bar.warp.sync %u;", 0x9U << lane);
    add_load_or_store(self, (crowd){warps, 1U << lane}, word, "", true, 4);
}

/* Whole warps use whole lines, which the detector has quick ways for. */
static void add_lines(generator *self)
{
    const bool is_shared = happens(self, 4);
    for (int count = 0; count < 4; ++count) {
        const crowd warp = {draw_actor(self).warps, UINT32_MAX};
        const address line = address_in(is_shared, 128 * (3 + happens(self, 2)), 0, 4, DATA_BYTES);
        add_load_or_store(self, warp, line, "", happens(self, 4), 4);
        if (happens(self, 4))
            add(self, warp, "bar.warp.sync -1;");
    }
}

/* Chance makes these too seldom. They have draws of their own, and leave the others' alone. */
static void add_rarities(generator aside)
{
    aside.seed = ct_hash(aside.seed, UINT64_MAX);
    const unsigned way = draw(&aside, 64);
    if (way == 0)
        add_broadcast(&aside);
    else if (way <= 8)
        add_lines(&aside);
}

static void draw_launch(generator *self, unsigned statement_count)
{
    static const unsigned sizes[] = {8, 32, 40, 64, 72};
    static const ct_schedule schedules[] = {CT_SCHEDULE_FORWARD, CT_SCHEDULE_REVERSE,
                                            CT_SCHEDULE_SEEDED};
    const unsigned blocks = 1 + draw(self, MOST_BLOCKS),
                   threads = self->weights[ASYNCHRONOUS] && happens(self, 3) ? MOST_THREADS
                                                                             : sizes[draw(self, 5)];
    self->now->launch =
        (ct_sim_launch){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}, .seed = self->seed};
    for (int axis = 0; self->weights[CLUSTER] && axis < 3; ++axis)
        self->now->launch.cluster[axis] = axis || happens(self, 1) ? 1 : blocks;
    self->now->launch.is_cooperative = happens(self, 7);
    self->now->launch.schedule = schedules[draw(self, 3)];
    self->warp_count = (threads + CT_SIM_WARP - 1) / CT_SIM_WARP;
    self->actor_count = 2 + draw(self, ACTORS - 1);
    for (crowd *actor = self->actors; actor < self->actors + self->actor_count; ++actor) {
        const unsigned thread = draw(self, threads);
        *actor = (crowd){1U << (draw(self, blocks) * MOST_WARPS + thread / CT_SIM_WARP),
                         1U << thread % CT_SIM_WARP};
    }
    if (self->weights[MBARRIER]) {
        add(self, (crowd){0},
            "setp.eq.u32 %%p, %%tid.x, 0; @%%p mbarrier.init.shared.b64 [phases], %u; bar.sync 0;",
            1 + draw(self, 2));
    }
    if (self->weights[CLUSTER] && happens(self, 7))
        add_cluster_barrier(self);
    const address between_launches = address_in(false, FLAGS + 12, 0, 0, MEMORY_BYTES);
    if (happens(self, self->relay_odds))
        add_flag_access(self, (crowd){UINT32_MAX, UINT32_MAX}, between_launches, false);
    while (self->now->statement_count < statement_count)
        add_statements(self);
    if (happens(self, self->relay_odds))
        add_flag_access(self, draw_actor(self), between_launches, true);
    if (self->weights[CLUSTER] && happens(self, 6))
        add_cluster_barrier(self);
    add_rarities(*self);
}

static void list_by_stream(const program *made, unsigned works, uint64_t numbers[MOST_WORKS])
{
    memset(numbers, 0, MOST_WORKS * sizeof *numbers);
    while (works) {
        const ct_sim_work *place = &made->works[ct_sim_next_thread(&works)].place;
        numbers[place->stream] = place->number;
    }
}

static void draw_place(generator *self, program *made, size_t index)
{
    work *now = &made->works[index];
    now->place =
        (ct_sim_work){"a copy",   self->weights[DEPENDENCY] && happens(self, 5) ? 0 : draw(self, 3),
                      index + 1,  now->after,
                      MOST_WORKS, .is_awaited = happens(self, 1)};
    now->follows_settling = index == 0 || draw(self, 16) == 0;
    for (size_t earlier = 0; earlier < index; ++earlier) {
        const work *other = &made->works[earlier];
        if (now->follows_settling || other->place.is_awaited ||
            other->place.stream == now->place.stream || happens(self, 2))
            now->predecessors |= other->predecessors | 1U << earlier;
        if (other->follows_settling)
            now->predecessors |= other->predecessors;
    }
    now->certain = now->predecessors;
    list_by_stream(made, now->certain, now->after);
}

/* It is a dependent of the work before it, and of some others that were their streams' last. */
static void start_early(const generator *self, program *made, size_t index)
{
    work *now = &made->works[index];
    for (size_t earlier = index; earlier-- > 0;) {
        const work *other = &made->works[earlier];
        const bool can_overlap = !other->bytes && !other->place.is_awaited &&
                                 now->certain >> earlier & 1 &&
                                 now->after[other->place.stream] == earlier + 1;
        if (can_overlap && (earlier + 1 == index || ct_hash(self->seed, ~earlier) % 4)) {
            now->prerequisites |= 1U << earlier;
            now->certain &= ~(1U << earlier | other->predecessors);
        }
        if (other->follows_settling)
            break;
    }
    for (size_t earlier = 0; earlier < index; ++earlier)
        if (now->certain >> earlier & 1)
            now->certain |= made->works[earlier].predecessors;
    list_by_stream(made, now->certain, now->after);
    list_by_stream(made, now->prerequisites, now->beside);
    now->place.prerequisites = now->beside;
}

void generate(program *made, uint64_t seed)
{
    static const unsigned usual[KIND_COUNT] = {8, 3, 3, 3, 1, 5, 2, 2, 2, 4, 5, 4, 3, 8, 8, 4, 1};
    generator self = {.seed = ct_hash(0, seed)};
    for (kind what = 0; what < KIND_COUNT; ++what)
        self.weights[what] = what == PLAIN || happens(&self, what > IDIOM ? 1 + (what != EXIT) : 3)
                                 ? usual[what]
                                 : 0;
    self.write_odds = 1 + draw(&self, 4);
    self.crowd_odds = draw(&self, 3) * 2;
    self.shared_odds = self.weights[COPY] ? 6 : draw(&self, 3) * 3;
    self.narrow_odds = happens(&self, 3) ? 3 : 0;
    self.width_odds = happens(&self, 4) ? 4 : 0;
    self.place_count = 1 + draw(&self, PLACES);
    for (int index = 0; index < PLACES; ++index)
        self.places[index] = 4 * draw(&self, 48);
    made->reports_same_value = happens(&self, 2);
    if (self.weights[ASYNCHRONOUS])
        suit_asynchronous(&self, made);
    made->work_count =
        happens(&self, 5) && !self.weights[DEPENDENCY] ? 1 : 2 + draw(&self, MOST_WORKS - 1);
    self.relay_odds = made->work_count > 1 && happens(&self, 4) ? 6 : 0;
    for (size_t index = 0; index < made->work_count; ++index) {
        work *now = self.now = &made->works[index];
        memset(now, 0, offsetof(work, statements));
        draw_place(&self, made, index);
        const bool is_launch = made->work_count == 1 || happens(&self, 7);
        draw_launch(&self, is_launch ? 2 + draw(&self, 40 / (unsigned)made->work_count) : 0);
        if (self.weights[DEPENDENCY] && is_launch && !now->follows_settling && !now[-1].bytes &&
            !now[-1].place.is_awaited && now->predecessors >> (index - 1) & 1 && happens(&self, 7))
            start_early(&self, made, index);
        if (!is_launch) {
            now->offset = happens(&self, 4) ? 0 : self.places[0];
            now->bytes = happens(&self, 4) ? MEMORY_BYTES - now->offset : 1 + draw(&self, 200);
            now->is_write = happens(&self, 4);
        }
    }
}

void write_ptx(const work *launch, ct_text *text)
{
    ct_text_printf(
        text,
        ".version 8.7 .target sm_90 .address_size 64 .visible .entry random(.param .u64 memory) {\n"
        ".shared .align 16 .b8 tile[%d]; .shared .align 8 .b64 phases; .reg .b32 %%warp, %%lane, "
        "%%sum, %%kept; .reg .b64 %%global, %%shared; "
        ".reg .pred %%always; setp.lt.u32 %%always, %%laneid, 32; ld.param.u64 %%global, [memory]; "
        "mov.u64 %%shared, tile; mov.b32 %%sum, 0; shr.u32 "
        "%%warp, %%tid.x, 5; mad.lo.u32 %%warp, %%ctaid.x, %d, %%warp; shl.b32 %%warp, 1, %%warp; "
        "shl.b32 %%lane, 1, %%laneid;\n",
        FLAGS + 16, MOST_WARPS);
    for (size_t index = 0; index < launch->statement_count; ++index)
        ct_text_printf(text,
                       "{ .reg .pred %%p, %%q; .reg .b32 %%t, %%v; .reg .b64 %%a, %%d; %s } "
                       "@%%always bar.sync %d;\n",
                       launch->statements[index], HIDDEN_BARRIER);
    ct_text_printf(text, "xor.b32 %%sum, %%sum, %%kept; END: ret; }\n");
}
