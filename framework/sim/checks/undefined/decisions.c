/* What follows when an undefined value is an instruction's guard.
 *
 * The compiler makes a choice between two values as a select or as a branch, as it likes, and a
 * select on garbage is no fault until its result is used. So a branch whose ways only compute, and
 * meet again, makes undefined what they set. Any other is reported at once. */
#include "sim/checks/undefined/state.h"
#include "sim/paths.h"

enum { LONGEST_CHOICE = 1024 };

typedef struct ct_sim_choice choice;
typedef enum { UNSEEN, ON_THE_WAY, DONE } progress;

typedef struct {
    ct_sim_undefined *check;
    const ct_sim_kernel *kernel;
    uint32_t join, budget;
    ct_sim_table seen;
    /* Of the other rows, none is read after a branch's ways have met. */
    uint32_t first_row;
} search;

static bool only_sets_registers(const ct_sim_instruction *now)
{
    return now->kind == CT_SIM_COMPUTE || now->kind == CT_SIM_LOAD || now->kind == CT_SIM_BRANCH ||
           now->kind == CT_SIM_FORGET;
}

/* Gathers the rows that are set between here and the join. False if a way does more, or loops. */
static bool explore(search *work, uint32_t at)
{
    const ct_sim_key key = {.first = at + 1};
    const ct_sim_instruction *now = &work->kernel->code.items[at];
    if (at == work->join || ct_sim_table_get(&work->seen, key) == DONE)
        return true;
    if (ct_sim_table_get(&work->seen, key) == ON_THE_WAY || !only_sets_registers(now) ||
        !work->budget--)
        return false;
    *ct_sim_table_at(&work->seen, key) = ON_THE_WAY;
    for (unsigned index = 0; now->kind != CT_SIM_FORGET && index < now->destination_count; ++index)
        if (now->rows[index] >= work->first_row)
            *CT_SIM_ADD(work->check->chosen_rows) = now->rows[index];
    uint32_t next[2];
    for (unsigned count = ct_sim_successors(work->kernel, at, next); count-- > 0;)
        if (!explore(work, next[count]))
            return false;
    *ct_sim_table_at(&work->seen, key) = DONE;
    return true;
}

/* Where the ways meet is on each of them, so it is enough to try the places along one. */
static bool add_choice(ct_sim_undefined *check, const ct_sim_kernel *kernel, uint32_t start)
{
    const ct_sim_instruction *code = kernel->code.items;
    const bool is_branch = code[start].kind == CT_SIM_BRANCH;
    const size_t first = check->chosen_rows.count;
    for (uint32_t at = start, length = 0, next[2];
         length < LONGEST_CHOICE && only_sets_registers(&code[at]) &&
         ct_sim_successors(kernel, at, next);
         ++length) {
        at = next[0];
        if (is_branch && !code[at].is_leader)
            continue;
        search work = {.check = check,
                       .kernel = kernel,
                       .join = at,
                       .budget = LONGEST_CHOICE,
                       .first_row = is_branch ? kernel->first_lasting_row : 0};
        const bool is_join = at != start && explore(&work, start);
        ct_sim_table_free(&work.seen);
        if (is_join) {
            *CT_SIM_ADD(check->choices) =
                (choice){&code[at], first, check->chosen_rows.count - first};
            return true;
        }
        check->chosen_rows.count = first;
    }
    return false;
}

static uint32_t that_must_not_decide(const ct_sim_warp_marks *warp, uint32_t row, uint32_t threads)
{
    for (uint32_t rest = threads; rest;) {
        const unsigned thread = ct_sim_next_thread(&rest);
        if (warp->origins[row].of[thread] & CT_SIM_MAY_DECIDE)
            threads ^= 1U << thread;
    }
    return threads;
}

void ct_sim_check_operand(const ct_sim_undefined *check, const ct_sim_step *step, uint32_t row,
                          const char *what)
{
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, step);
    ct_sim_step some = *step;
    some.threads = that_must_not_decide(warp, row, step->threads & warp->followed[row]);
    if (some.threads)
        ct_sim_report_decision(check, &some, warp->origins[row].of[__builtin_ctz(some.threads)],
                               what);
}

void ct_sim_follow_decision(ct_sim_undefined *check, const ct_sim_step *step, uint32_t threads)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, step);
    const ct_sim_kernel *kernel = step->block->grid->kernel;
    const ct_sim_instruction *now = step->instruction;
    /* A choice that has begun takes in those that lie within it. */
    threads = that_must_not_decide(warp, now->guard, threads & ~warp->choosing);
    if (!threads)
        return;
    const uint32_t at = (uint32_t)(now - kernel->code.items);
    uint64_t *number = ct_sim_table_at(&check->choice_numbers, (ct_sim_key){.first = at + 1});
    if (!*number)
        *number = add_choice(check, kernel, at) ? check->choices.count + 1 : 1;
    if (*number == 1) {
        ct_sim_step some = *step;
        some.threads = threads;
        ct_sim_check_operand(check, &some, now->guard, "a branch");
        return;
    }
    warp->registers->watcher_count += !warp->choosing;
    warp->choosing |= threads;
    while (threads) {
        const unsigned thread = ct_sim_next_thread(&threads);
        warp->choices[thread] = (uint32_t)*number - 2;
        warp->choice_origins[thread] = warp->origins[now->guard].of[thread] | CT_SIM_WAS_COMPUTED;
    }
}

void ct_sim_end_choices(const ct_sim_undefined *check, const ct_sim_step *step, uint32_t threads)
{
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, step);
    for (threads &= warp->choosing; threads;) {
        const unsigned thread = ct_sim_next_thread(&threads);
        const choice *made = &check->choices.items[warp->choices[thread]];
        if (made->join != step->instruction)
            continue;
        for (size_t index = 0; index < made->row_count; ++index)
            ct_sim_spoil_row(warp, check->chosen_rows.items[made->first_row + index], thread,
                             warp->choice_origins[thread]);
        warp->choosing ^= 1U << thread;
        warp->registers->watcher_count -= !warp->choosing;
    }
}
