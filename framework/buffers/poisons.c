#include "buffers/poisons.h"

#include "cases/doubts.h"
#include "elements/poison.h"

/* Far enough that no tolerance covers both poisons, and that at most one is a NaN. */
enum { SECOND_RUN_STEP = 15 };

static struct {
    size_t buffers;
    _Atomic bool was_read;
} uses[CT_POISONS];

uint8_t ct_poison_take(uint64_t turn)
{
    const uint64_t first = turn % CT_POISONS + (ct_doubts_in_second_run() ? SECOND_RUN_STEP : 0);
    uint64_t best = first;
    for (uint64_t tried = first; tried < first + CT_POISONS; ++tried) {
        if (uses[tried % CT_POISONS].buffers < uses[best % CT_POISONS].buffers)
            best = tried;
        if (!uses[best % CT_POISONS].buffers)
            break;
    }
    ct_poison_share(ct_poison_byte(best));
    return ct_poison_byte(best);
}

bool ct_poison_follows(uint8_t first, uint8_t second)
{
    if (first == CT_NAN_POISON)
        return second != CT_NAN_POISON;
    return second == ct_poison_byte(ct_poison_number(first) + SECOND_RUN_STEP);
}

void ct_poison_share(uint8_t poison)
{
    uses[ct_poison_number(poison)].buffers += 1;
}

void ct_poison_give(uint8_t poison)
{
    if (--uses[ct_poison_number(poison)].buffers == 0)
        uses[ct_poison_number(poison)].was_read = false;
}

/* Neither an input's 0 nor the NaN, which many buffers share, has a record. */
static bool has_record(uint8_t poison)
{
    return ct_poison_number(poison) < CT_POISONS;
}

void ct_poison_note_read(uint8_t poison)
{
    if (has_record(poison))
        uses[ct_poison_number(poison)].was_read = true;
}

bool ct_poison_was_read(uint8_t poison)
{
    return has_record(poison) && uses[ct_poison_number(poison)].was_read;
}
