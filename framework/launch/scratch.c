/* CT_SCRATCH: scratch space whose size the function is asked for. */
#include "backends/memory.h"
#include "cases/current.h"
#include "cases/verdict.h"
#include "launch/launch.h"
#include "support/hash.h"

#define NO_ANSWER SIZE_MAX

size_t ct_scratch_bytes_;

/* Stand-ins for the buffer, one for each alignment. */
static ct_buffer stand_ins[CT_MEMORY_ALIGNMENT + 1];
static size_t alignment_asked;

ct_buffer *ct_scratch_to_ask_for_(size_t alignment)
{
    if (alignment == 0 || alignment > CT_MEMORY_ALIGNMENT || alignment & (alignment - 1))
        ct_misuse("CT_SCRATCH takes an alignment, a power of two up to %d, and got %td",
                  CT_MEMORY_ALIGNMENT, (ptrdiff_t)alignment);
    return &stand_ins[alignment];
}

static bool is_stand_in(const ct_argument_ *argument)
{
    return (uintptr_t)argument->object - (uintptr_t)stand_ins < sizeof stand_ins;
}

ct_argument_ *ct_launch_withhold_scratch(ct_launch_state *launch)
{
    ct_argument_ *found = NULL;
    for (size_t index = 0; index < launch->argument_count; ++index) {
        ct_argument_ *argument = &launch->arguments[index];
        if (!is_stand_in(argument))
            continue;
        if (found || !launch->request.instance->call)
            ct_misuse_at(launch->site, "CT_SCRATCH is for one pair of a CT_FUNCTION's parameters");
        found = argument;
    }
    if (found) {
        alignment_asked = (size_t)((const ct_buffer *)found->object - stand_ins);
        found->object = NULL;
        ct_scratch_bytes_ = NO_ANSWER;
    }
    return found;
}

void ct_launch_give_scratch(const ct_launch_state *launch, ct_argument_ *argument)
{
    if (ct_scratch_bytes_ == NO_ANSWER)
        ct_fail(launch->site, "%s was given NULL for `%s`, and did not say how many bytes it needs",
                launch->name, argument->name);
    /* An odd multiple, so that the address never has more alignment than was promised. */
    const uint64_t odd = ct_hash(ct_current_scope()->key, launch->ordinal) | 1;
    argument->object =
        ct_misalign(ct_scratch(ct_scratch_bytes_), odd * alignment_asked % CT_MEMORY_ALIGNMENT);
}
