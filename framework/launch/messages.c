/* What a launch says about a fault, and what it leaves for a later failure to show. */
#include "cases/current.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "elements/type.h"
#include "launch/launch.h"

/* A fault this near a buffer is taken to be about it. */
enum { NEAR_BYTES = 1 << 20 };

static void blame_buffer(const ct_launch_state *launch, const char *address, ct_text *message)
{
    const ct_audit *nearest = NULL;
    uintptr_t least = NEAR_BYTES;
    for (const ct_audit *audit = launch->audits; audit < launch->audits + launch->audit_count;
         ++audit) {
        const uintptr_t start = (uintptr_t)audit->storage->device, at = (uintptr_t)address;
        const uintptr_t distance = at < start ? start - at : at - start - audit->storage->bytes;
        if (distance < least) {
            least = distance;
            nearest = audit;
        }
    }
    if (!nearest)
        return;
    const ct_storage *storage = nearest->storage;
    const size_t size = storage->buffer.type->size;
    const bool is_before = (uintptr_t)address < (uintptr_t)storage->device;
    ct_text_printf(message, "\n  that is [%td], %s of `%s` (%zu x %s)",
                   is_before ? -(ptrdiff_t)((least + size - 1) / size)
                             : (ptrdiff_t)(storage->buffer.count + least / size),
                   is_before ? "before the start" : "past the end", nearest->name,
                   storage->buffer.count, storage->buffer.type->name);
}

static void describe_fault(const ct_launch_state *launch, const ct_fault *fault, ct_text *message)
{
    ct_text_printf(message, "%s failed: %s", launch->name, fault->text);
    if (fault->address) {
        blame_buffer(launch, fault->address, message);
    } else if (ct_run_settings.fence != CT_FENCE_NONE && ct_backend_broken()) {
        /* A GPU does not say which address it refused. */
        ct_text_printf(message, "\n  a fence lies at the %s of:",
                       ct_run_settings.fence == CT_FENCE_END ? "end" : "start");
        for (size_t audit = 0; audit < launch->audit_count; ++audit)
            ct_text_printf(message, " `%s`", launch->audits[audit].name);
    }
}

/* The launch that the backend is running. */
static const ct_launch_state *running;

/* Says where the case is, and what has gone wrong, for the runner to read if the process dies. */
static void note_activity(const ct_launch_state *launch, const char *trouble)
{
    snprintf(ct_current.position->activity, sizeof ct_current.position->activity,
             "in %s, launched at %s:%d%s%s", launch->name, launch->site.file, launch->site.line,
             trouble[0] ? "\n" : "", trouble);
}

static void skip_if_unsupported(const ct_launch_state *launch, const ct_fault *fault)
{
    if (!fault->is_skip)
        return;
    ct_current.position->activity[0] = '\0';
    ct_skip_unsupported("%s: %s", launch->name, fault->text);
}

static void announce(const ct_fault *fault)
{
    skip_if_unsupported(running, fault);
    ct_text message = {0};
    describe_fault(running, fault, &message);
    note_activity(running, ct_text_string(&message));
    ct_text_free(&message);
}

void ct_launch_begin_activity(ct_launch_state *launch)
{
    running = launch;
    launch->request.announce = announce;
    note_activity(launch, "");
}

void ct_launch_end_activity(void)
{
    running = NULL;
    ct_current.position->activity[0] = '\0';
}

void ct_launch_fail(const ct_launch_state *launch, const ct_fault *fault)
{
    skip_if_unsupported(launch, fault);
    if (fault->is_misuse)
        ct_misuse_at(launch->site, "%s: %s", launch->name, fault->text);
    ct_text message = {0};
    describe_fault(launch, fault, &message);
    if (launch->expected_error)
        ct_text_printf(&message, "\n  it should have failed with %s", launch->expected_error);
    ct_dump(NULL, NULL, &message);
    ct_fail_with_fault(launch->site, &message);
}

/* A comparison may follow several launches, so the line names as many of the latest as fit. */
void ct_launch_name_schedule(const ct_launch_state *launch)
{
    char *line = ct_current.position->last_launch, earlier[sizeof ct_current.position->last_launch];
    const size_t size = sizeof earlier;
    memcpy(earlier, line, size);
    const size_t length =
        (size_t)snprintf(line, size, "%.100s ran under --schedule %s", launch->name,
                         ct_schedule_name(launch->request.schedule));
    static const char separator[] = ", after ";
    while (earlier[0] && length + strlen(separator) + strlen(earlier) >= size) {
        char *oldest = strrchr(earlier, ',');
        *(oldest ? oldest : earlier) = '\0';
    }
    if (earlier[0])
        stpcpy(stpcpy(line + length, separator), earlier);
}
