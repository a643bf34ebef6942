#include "sim/runtime/host_accesses.h"

#include "sim/call_site.h"
#include "sim/memory/guards.h"
#include "sim/runtime/findings.h"
#include "sim/runtime/names.h"

enum { MOST_ACCESSES = 1 << 14 };

/* A write that may have changed nothing is like a read: it races only with a write. */
typedef enum { READ, WRITE, CHANGE } access_kind;

typedef struct {
    ct_runtime_bytes bytes;
    access_kind kind;
    bool is_poll;
    uint64_t age;
    ct_sim_callers callers;
    /* The position of the chunk's access before this, from 1; or 0. */
    size_t previous;
} host_access;

/* In order; and for each chunk, the position of its last, from 1. */
static CT_SIM_LIST(host_access) accesses;
static ct_sim_table last_of_chunk;

static host_access *at_position(size_t position)
{
    return position ? &accesses.items[position - 1] : NULL;
}

static host_access *last_access_of(uint64_t chunk)
{
    return at_position(ct_sim_table_get(&last_of_chunk, (ct_sim_key){.first = chunk}));
}

static void keep(const host_access *access)
{
    if (accesses.count == MOST_ACCESSES)
        return;
    uint64_t *last = ct_sim_table_at(&last_of_chunk, (ct_sim_key){.first = access->bytes.chunk});
    host_access *kept = CT_SIM_ADD(accesses);
    *kept = *access;
    kept->previous = *last;
    *last = accesses.count;
}

static void keep_first_use(const ct_sim_touch *touch, uint64_t age)
{
    const uint64_t address = (uintptr_t)touch->first;
    host_access access = {.bytes.chunk = address / CT_RUNTIME_CHUNK_BYTES,
                          .kind = touch->was_first_written ? WRITE : READ,
                          .age = age,
                          .callers = touch->first_user};
    ct_runtime_add_byte(&access.bytes, address);
    /* One instruction has read one byte twice, with no work issued between. */
    for (host_access *old = last_access_of(access.bytes.chunk); old && old->age == age;
         old = at_position(old->previous))
        if (old->kind == READ && old->callers.of[0] == access.callers.of[0] &&
            ct_runtime_first_shared(&old->bytes, &access.bytes)) {
            old->is_poll = true;
            return;
        }
    keep(&access);
}

static void keep_changes(const ct_sim_touch *touch, uint64_t age)
{
    for (size_t at = 0; at < touch->bytes;) {
        const uint64_t start = (uintptr_t)touch->start,
                       chunk = (start + at) / CT_RUNTIME_CHUNK_BYTES;
        host_access access = {.bytes.chunk = chunk, .age = age, .callers = touch->first_writer};
        for (; at < touch->bytes && (start + at) / CT_RUNTIME_CHUNK_BYTES == chunk; ++at) {
            if (touch->start[at] == touch->before[at])
                continue;
            access.kind = CHANGE;
            ct_runtime_add_byte(&access.bytes, start + at);
        }
        if (access.kind == CHANGE)
            keep(&access);
    }
}

void ct_runtime_collect_accesses(uint64_t age)
{
    const ct_sim_touch *touches;
    const size_t count = ct_sim_lift_guards(&touches);
    for (size_t index = 0; index < count; ++index) {
        if (touches[index].first)
            keep_first_use(&touches[index], age);
        if (touches[index].before)
            keep_changes(&touches[index], age);
    }
}

const ct_sim_table *ct_runtime_chunks_accessed_since(uint64_t age)
{
    return accesses.count && at_position(accesses.count)->age >= age ? &last_of_chunk : NULL;
}

static bool is_polled(uint64_t chunk)
{
    const host_access *access = last_access_of(chunk);
    while (access && !access->is_poll)
        access = at_position(access->previous);
    return access;
}

bool ct_runtime_writes_polled_chunk(const ct_runtime_footprint *footprint)
{
    for (size_t index = 0; index < footprint->uses.count; ++index)
        if (footprint->uses.items[index].is_write &&
            is_polled(footprint->uses.items[index].bytes.chunk))
            return true;
    return false;
}

/* The access may have been made by a library, such as memcpy, or for a call of input or output. */
static const ct_sim_place *users_line(const ct_sim_callers *callers)
{
    for (size_t index = 0; index < CT_SIM_CALLERS && callers->of[index]; ++index) {
        const ct_sim_place *place = ct_runtime_place_at(callers->of[index]);
        if (place && !ct_sim_is_library(place->file) && !strstr(place->file, "support/bounce.c"))
            return place;
    }
    return NULL;
}

static void report(const ct_runtime_rival *rival, const ct_runtime_use *use,
                   const host_access *access, uint64_t address)
{
    const ct_sim_allocation *allocation = ct_sim_allocation_at(address);
    const ct_sim_place *hosts = users_line(&access->callers);
    const ct_sim_place *devices =
        use->place ? use->place : ct_runtime_place_at(rival->call.return_address);
    if (!allocation || !ct_runtime_is_news(hosts, devices))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "race with the host, in %s memory, on ",
                   allocation->kind == CT_SIM_MANAGED ? "managed" : "pinned");
    ct_sim_name_global(&text, allocation, (int64_t)(address - allocation->address));
    ct_text_printf(&text, "\n  ");
    if (rival->kernel_name)
        ct_runtime_append_kernel_name(&text, rival->kernel_name);
    ct_text_printf(&text, "%s", rival->kernel_name ? ", launched" : rival->call.name);
    ct_sim_append_call_site(&text, rival->call.return_address);
    ct_text_printf(&text, "%s %s it", rival->kernel_name ? "," : "",
                   use->is_write ? "writes" : "reads");
    if (devices)
        ct_sim_quote_place(&text, devices);
    ct_text_printf(&text, "\n  the host %s it after that call, with no wait between",
                   access->kind == READ ? "reads" : "writes");
    if (hosts)
        ct_sim_quote_place(&text, hosts);
    ct_text_printf(&text,
                   "\n  Synchronise with that stream, or with an event after that call, before "
                   "the host uses the memory.");
    ct_runtime_report(text.data);
    ct_text_free(&text);
}

void ct_runtime_report_host_races(const ct_runtime_rival *rival)
{
    for (size_t index = 0; index < rival->footprint.uses.count; ++index) {
        const ct_runtime_use *use = &rival->footprint.uses.items[index];
        for (const host_access *access = last_access_of(use->bytes.chunk);
             access && access->age >= rival->age; access = at_position(access->previous)) {
            const bool may_race = access->kind == CHANGE || (use->is_write && !access->is_poll);
            const uint64_t address =
                may_race ? ct_runtime_first_shared(&use->bytes, &access->bytes) : 0;
            if (address) {
                report(rival, use, access, address);
                /* One report for each piece of work names the wait that is missing. */
                return;
            }
        }
    }
}

void ct_runtime_forget_accesses_before(uint64_t age)
{
    if (!accesses.count || accesses.items[0].age >= age)
        return;
    const size_t count = accesses.count;
    accesses.count = 0;
    ct_sim_table_free(&last_of_chunk);
    for (size_t index = 0; index < count; ++index) {
        const host_access access = accesses.items[index];
        if (access.age >= age)
            keep(&access);
    }
}
