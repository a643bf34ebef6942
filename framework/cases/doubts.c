#include "cases/doubts.h"

#include "support/text.h"

#include <stdlib.h>

/* Keeps memory flat over a long loop. Later doubts are dropped; an unwritten lane that only they
 * show would have to lie behind a million stretches of correct results that look like poison. */
enum { MOST_DOUBTS = 1 << 20 };

/* Neighbouring lanes with the same poison. */
typedef struct {
    uint64_t check, begin, end;
    uint8_t poison;
} doubt;

/* In order of check, then of lane. */
static doubt *doubts;
static size_t count, capacity;

static uint64_t check;
static bool needs_second_run, is_second_run;

void ct_doubts_forget(void)
{
    free(doubts);
    doubts = NULL;
    count = capacity = 0;
    check = 0;
    needs_second_run = is_second_run = false;
}

bool ct_doubts_begin_second_run(void)
{
    check = 0;
    is_second_run = needs_second_run;
    return is_second_run;
}

bool ct_doubts_in_second_run(void)
{
    return is_second_run;
}

void ct_doubts_begin_check(void)
{
    check += 1;
}

void ct_doubts_ask_for_second_run(void)
{
    needs_second_run = true;
}

void ct_doubts_record(uint64_t lane, uint8_t poison)
{
    needs_second_run = true;
    doubt *last = count ? &doubts[count - 1] : NULL;
    if (count && last->check == check && last->end == lane && last->poison == poison) {
        last->end += 1;
        return;
    }
    if (count == MOST_DOUBTS)
        return;
    if (count == capacity) {
        capacity = capacity ? 2 * capacity : 64;
        doubts = ct_reallocate(doubts, capacity * sizeof *doubts);
    }
    doubts[count++] = (doubt){check, lane, lane + 1, poison};
}

/* This check's first doubt that ends after `lane`, or NULL. */
static const doubt *find(uint64_t lane)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const doubt *tried = &doubts[middle];
        if (tried->check < check || (tried->check == check && tried->end <= lane))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && doubts[low].check == check ? &doubts[low] : NULL;
}

bool ct_doubts_concern_this_check(void)
{
    return find(0) != NULL;
}

int ct_doubts_earlier_poison(uint64_t lane)
{
    const doubt *found = find(lane);
    return found && found->begin <= lane ? found->poison : -1;
}
