/* Accesses of one class conflict with the same others, so the later of two that are ordered can
 * stand for both. */
#ifndef CT_SIM_CHECKS_RACES_CLASSES_H
#define CT_SIM_CHECKS_RACES_CLASSES_H

#include "sim/machine/events.h"

/* A poll counts as an atomic read or write, even if it is volatile. An update is any other atomic
 * that both reads and writes. BLOCK ones have that scope, and are in global memory. */
typedef enum {
    CT_SIM_WEAK_READ,
    CT_SIM_VOLATILE_READ,
    CT_SIM_ATOMIC_READ,
    CT_SIM_BLOCK_READ,
    CT_SIM_WEAK_WRITE,
    CT_SIM_VOLATILE_WRITE,
    CT_SIM_ATOMIC_WRITE,
    CT_SIM_BLOCK_WRITE,
    CT_SIM_ATOMIC_UPDATE,
    CT_SIM_BLOCK_UPDATE,
    /* A cp.async before it completes; and once it has completed for an mbarrier. */
    CT_SIM_COPY_IN_FLIGHT,
    CT_SIM_BOUND_COPY,
    CT_SIM_CLASS_COUNT
} ct_sim_class;

/* Sets of classes. */
enum {
    CT_SIM_READS = (1 << CT_SIM_WEAK_WRITE) - 1,
    CT_SIM_COPIES = 1 << CT_SIM_COPY_IN_FLIGHT | 1 << CT_SIM_BOUND_COPY,
    CT_SIM_WEAK_CLASSES = 1 << CT_SIM_WEAK_READ | 1 << CT_SIM_WEAK_WRITE | CT_SIM_COPIES,
    CT_SIM_VOLATILE_CLASSES = 1 << CT_SIM_VOLATILE_READ | 1 << CT_SIM_VOLATILE_WRITE,
    CT_SIM_BLOCK_CLASSES =
        1 << CT_SIM_BLOCK_READ | 1 << CT_SIM_BLOCK_WRITE | 1 << CT_SIM_BLOCK_UPDATE,
    CT_SIM_UPDATES = 1 << CT_SIM_ATOMIC_UPDATE | 1 << CT_SIM_BLOCK_UPDATE,
    CT_SIM_STRONG_WRITES = (1 << CT_SIM_COPY_IN_FLIGHT) - (1 << CT_SIM_VOLATILE_WRITE),
    CT_SIM_PLAIN_STORES =
        1 << CT_SIM_WEAK_WRITE | 1 << CT_SIM_VOLATILE_WRITE | 1 << CT_SIM_BOUND_COPY
};

static inline bool ct_sim_is_in(ct_sim_class class, unsigned set)
{
    return set >> class & 1;
}

static inline ct_sim_class ct_sim_class_of(const ct_sim_access *access)
{
    const ct_sim_site *site = &access->step.instruction->site;
    const bool reads = access->kind == CT_SIM_READ;
    if (site->scope == CT_SIM_WEAK)
        return reads                            ? CT_SIM_WEAK_READ
               : access->kind == CT_SIM_PENDING ? CT_SIM_COPY_IN_FLIGHT
               : access->is_bound               ? CT_SIM_BOUND_COPY
                                                : CT_SIM_WEAK_WRITE;
    if (site->is_volatile && !site->is_poll)
        return reads ? CT_SIM_VOLATILE_READ : CT_SIM_VOLATILE_WRITE;
    const bool is_narrow = site->scope == CT_SIM_BLOCK_SCOPE && access->space == CT_SIM_GLOBAL;
    if (access->kind == CT_SIM_UPDATE && !site->is_poll)
        return is_narrow ? CT_SIM_BLOCK_UPDATE : CT_SIM_ATOMIC_UPDATE;
    return (reads ? CT_SIM_ATOMIC_READ : CT_SIM_ATOMIC_WRITE) + is_narrow;
}

/* The classes that conflict with one, and are not morally strong with it. */
static inline unsigned ct_sim_rivals_of(ct_sim_class class, bool is_same_block)
{
    const unsigned unscoped = CT_SIM_WEAK_CLASSES | (is_same_block ? 0 : CT_SIM_BLOCK_CLASSES);
    unsigned rivals = ct_sim_is_in(class, unscoped) ? UINT32_MAX : unscoped;
    if (class == CT_SIM_VOLATILE_WRITE)
        rivals |= CT_SIM_VOLATILE_CLASSES | CT_SIM_UPDATES;
    else if (ct_sim_is_in(class, CT_SIM_VOLATILE_CLASSES | CT_SIM_UPDATES))
        rivals |= 1U << CT_SIM_VOLATILE_WRITE;
    return ct_sim_is_in(class, CT_SIM_READS) ? rivals & ~(unsigned)CT_SIM_READS : rivals;
}

#endif
