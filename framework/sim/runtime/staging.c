#include "sim/runtime/staging.h"

#include "sim/call_site.h"
#include "sim/runtime/findings.h"

#include <sys/uio.h>
#include <unistd.h>

typedef enum { GONE, SAME, CHANGED } source_state;

/* The program may have given the memory back, so the system is asked to read it. */
static source_state state_of(const ct_runtime_operation *copy)
{
    char now[1024];
    const size_t bytes = copy->copy.size.width < sizeof now ? copy->copy.size.width : sizeof now;
    const struct iovec to = {now, bytes}, from = {(void *)copy->staged_from, bytes};
    if (ct_runtime_is_in_dead_frame(copy->staged_from) ||
        process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (ssize_t)bytes)
        return GONE;
    return memcmp(now, copy->copy.from.base, bytes) == 0 ? SAME : CHANGED;
}

bool ct_runtime_is_source_as_staged(const ct_runtime_operation *operation)
{
    return operation->kind == CT_RUNTIME_COPY && operation->is_staged &&
           state_of(operation) == SAME;
}

void ct_runtime_report_if_staged_early(const ct_runtime_operation *copy,
                                       const ct_runtime_call *function)
{
    if (state_of(copy) != CHANGED ||
        !ct_runtime_is_news(ct_runtime_place_at(copy->call.return_address), NULL))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "stale copy: %s", copy->call.name);
    ct_sim_append_call_site(&text, copy->call.return_address);
    ct_text_printf(&text, " read its pageable source at once, before the function of %s",
                   function->name);
    ct_sim_append_call_site(&text, function->return_address);
    ct_text_printf(
        &text,
        " wrote it\n  Only pinned memory is read in the order of the stream. Pin the source.");
    ct_runtime_report(text.data);
    ct_text_free(&text);
}
