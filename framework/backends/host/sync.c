/* Barriers, shuffles and votes, with the rules of sm_70 and later: nothing waits for a thread that
 * has exited, and members may meet in a warp-level call from different places in the code. */
#include "backends/host/grid.h"

#include <string.h>

static void complete_barrier(ct_host_block *block)
{
    unsigned votes = block->barrier.votes;
    ct_sync_ kind = block->barrier.first->kind;
    block->barrier.result = kind == CT_BARRIER_AND_  ? votes == block->barrier.arrived
                            : kind == CT_BARRIER_OR_ ? votes != 0
                                                     : (int)votes;
    block->barrier.arrived = block->barrier.votes = 0;
    ct_host_release_block();
}

static bool is_same_site(ct_kernel_site_ left, ct_kernel_site_ right)
{
    return left.serial == right.serial && left.line == right.line;
}

int ct_host_barrier_(ct_kernel_site_ site, ct_sync_ kind, int predicate)
{
    ct_host_block *block = ct_host.block;
    ct_thread *thread = ct_host.thread;
    thread->site = site;
    thread->kind = kind;
    if (block->barrier.arrived == 0)
        block->barrier.first = thread;
    else if (!is_same_site(site, block->barrier.first->site))
        ct_host_fail_barrier(block->barrier.first, thread);
    block->barrier.votes += predicate != 0;
    if (++block->barrier.arrived == block->live_count)
        complete_barrier(block);
    ct_host_suspend();
    return block->barrier.result;
}

/* As in PTX: five bits of the operand count, and a member with no source keeps its own value. */
static unsigned source_member(const ct_shuffle_ *shuffle, unsigned member)
{
    unsigned operand = shuffle->operand % CT_WARP_SIZE;
    unsigned first = member & ~(shuffle->width - 1), last = first + shuffle->width - 1;
    switch (shuffle->kind) {
    case CT_SHUFFLE_UP_:
        return member >= first + operand ? member - operand : member;
    case CT_SHUFFLE_DOWN_:
        return member + operand <= last ? member + operand : member;
    case CT_SHUFFLE_XOR_:
        return (member ^ operand) <= last ? member ^ operand : member;
    default:
        return first + (operand & (shuffle->width - 1));
    }
}

/* Constant sizes compile to single moves. */
static void copy_value(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
}

static void exchange_values(const ct_warp *warp, uint32_t members)
{
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        const ct_thread *thread = ct_first_member(warp, rest);
        const ct_shuffle_ *shuffle = thread->shuffle;
        unsigned source = source_member(shuffle, thread->number % CT_WARP_SIZE);
        if (!(members >> source & 1))
            ct_host_poison(shuffle->result, shuffle->size, thread->number);
        else if (warp->members[source].shuffle->size == shuffle->size)
            copy_value(shuffle->result, warp->members[source].shuffle->value, shuffle->size);
        else
            ct_host_fail(thread, "the shuffle at %s:%d takes %zu bytes, and lane %u sends %zu",
                         thread->site.file, thread->site.line, shuffle->size, source,
                         warp->members[source].shuffle->size);
    }
}

static void set_votes(const ct_warp *warp, uint32_t members, unsigned vote)
{
    for (; members; members &= members - 1)
        ct_first_member(warp, members)->vote = vote;
}

static void count_votes(const ct_warp *warp, uint32_t members, ct_sync_ kind)
{
    uint32_t ballot = 0;
    for (uint32_t rest = members; rest; rest &= rest - 1)
        if (ct_first_member(warp, rest)->vote)
            ballot |= rest & -rest;
    set_votes(warp, members,
              kind == CT_VOTE_ANY_   ? ballot != 0
              : kind == CT_VOTE_ALL_ ? ballot == members
                                     : ballot);
}

/* A named member may have exited, but not straight from the same call with another mask. */
static void check_exited_members(const ct_warp *warp, const ct_thread *waiter)
{
    for (uint32_t rest = waiter->mask & ~warp->live; rest; rest &= rest - 1) {
        const ct_thread *other = ct_first_member(warp, rest);
        if (other >= ct_host.block->threads + ct_host.block_threads)
            return;
        if (other->sync_count == waiter->sync_count && other->mask != waiter->mask &&
            is_same_site(other->site, waiter->site))
            ct_host_fail_mask(waiter, other);
    }
}

/* A named member that is in another call is no fault yet: it may finish that one and then come. */
static void try_to_complete(ct_warp *warp, const ct_thread *waiter)
{
    uint32_t members = waiter->mask & warp->live;
    if (members & ~warp->waiting)
        return;
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        const ct_thread *other = ct_first_member(warp, rest);
        if (other->mask != waiter->mask || other->kind != waiter->kind)
            return;
    }
    check_exited_members(warp, waiter);
    if (waiter->kind <= CT_SHUFFLE_XOR_)
        exchange_values(warp, members);
    else if (waiter->kind != CT_SYNC_WARP_)
        count_votes(warp, members, waiter->kind);
    warp->waiting &= ~members;
    ct_host_release_members(warp, members);
}

static void meet_members(ct_kernel_site_ site, ct_sync_ kind, unsigned mask)
{
    ct_thread *thread = ct_host.thread;
    ct_warp *warp = ct_host_warp();
    if (!(mask & ct_member_bit(thread)))
        ct_host_fail(thread, "wrong mask: %s at %s:%d has mask 0x%08x, without the calling lane %u",
                     ct_host_sync_name(kind), site.file, site.line, mask,
                     thread->number % CT_WARP_SIZE);
    thread->site = site;
    thread->kind = kind;
    thread->mask = mask;
    ++thread->sync_count;
    warp->waiting |= ct_member_bit(thread);
    if (!(mask & warp->live & ~warp->waiting))
        try_to_complete(warp, thread);
    ct_host_suspend();
}

unsigned ct_host_vote_(ct_kernel_site_ site, ct_sync_ kind, unsigned mask, int predicate)
{
    ct_thread *thread = ct_host.thread;
    thread->vote = predicate != 0;
    meet_members(site, kind, mask);
    return thread->vote;
}

void ct_host_shuffle_(ct_kernel_site_ site, const ct_shuffle_ *shuffle)
{
    unsigned width = shuffle->width;
    if (width - 1 >= CT_WARP_SIZE || (width & (width - 1)))
        ct_host_fail(ct_host.thread, "%s at %s:%d has width %d, not a power of two up to 32",
                     ct_host_sync_name(shuffle->kind), site.file, site.line, (int)width);
    ct_host.thread->shuffle = shuffle;
    meet_members(site, shuffle->kind, shuffle->mask);
}

unsigned ct_host_active_mask_(ct_kernel_site_ site)
{
    ct_thread *thread = ct_host.thread;
    thread->site = site;
    ct_host_warp()->gathering |= ct_member_bit(thread);
    ct_host_suspend();
    return thread->vote;
}

/* The earliest call goes first, so that members inside a branch catch up with those after it. */
void ct_host_gather(ct_warp *warp)
{
    int earliest = 0;
    uint32_t members = 0;
    for (uint32_t rest = warp->gathering; rest; rest &= rest - 1) {
        int serial = ct_first_member(warp, rest)->site.serial;
        if (!members || serial < earliest) {
            earliest = serial;
            members = 0;
        }
        if (serial == earliest)
            members |= rest & -rest;
    }
    set_votes(warp, members, members);
    warp->gathering &= ~members;
    warp->ready |= members;
}

void ct_host_stop_waiting_for_thread(void)
{
    ct_host_block *block = ct_host.block;
    ct_warp *warp = ct_host_warp();
    for (uint32_t rest = warp->waiting; rest; rest &= (rest - 1) & warp->waiting)
        try_to_complete(warp, ct_first_member(warp, rest));
    if (block->barrier.arrived && block->barrier.arrived == block->live_count)
        complete_barrier(block);
}
