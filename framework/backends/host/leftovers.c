/* What a case can leave for the next one to notice. A new process is cheap here, so nothing is
 * undone: the executor is replaced. */
#include "backends/host/grid.h"
#include "support/text.h"

typedef struct {
    const char *begin, *end;
} stretch;

/* The variables of every kernel unit, and their digest before the first case. */
static stretch *stretches;
static size_t stretch_count;
static uint64_t first_digest;

static bool has_begun, is_spent;

void ct_host_watch_(const char *begin, const char *end)
{
    if (begin == end)
        return;
    stretches = ct_reallocate(stretches, (stretch_count + 1) * sizeof *stretches);
    stretches[stretch_count++] = (stretch){begin, end};
}

/* AddressSanitizer forbids the gaps between variables. */
__attribute__((no_sanitize_address)) static uint64_t digest_variables(void)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) any_word;
    uint64_t digest = 0;
    for (size_t index = 0; index < stretch_count; ++index) {
        const char *at = stretches[index].begin, *end = stretches[index].end;
        for (; end - at >= (ptrdiff_t)sizeof(any_word); at += sizeof(any_word))
            digest = ct_hash(digest, *(const any_word *)at);
        for (; at < end; ++at)
            digest = ct_hash(digest, (unsigned char)*at);
    }
    return digest;
}

void ct_host_spend_process(void)
{
    is_spent = true;
}

void ct_backend_begin_case(const char *name)
{
    (void)name;
    if (!has_begun)
        first_digest = digest_variables();
    has_begun = true;
}

void ct_backend_end_case(void)
{
    is_spent = is_spent || digest_variables() != first_digest;
}

ct_process_state ct_backend_process_state(void)
{
    return is_spent ? CT_PROCESS_SPENT : CT_PROCESS_CLEAN;
}
