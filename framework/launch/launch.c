#include "launch/launch.h"

#include "backends/inspect.h"
#include "backends/trials.h"
#include "backends/watch.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/compare.h"
#include "checks/dump.h"
#include "support/hash.h"

#include <limits.h>

ct_config(ct_grid)(size_t blocks, size_t threads)
{
    if (blocks > UINT_MAX || threads > UINT_MAX)
        ct_misuse("ct_grid: no launch has %td blocks of %td threads", (ptrdiff_t)blocks,
                  (ptrdiff_t)threads);
    return (ct_config){.grid = {(unsigned)blocks, 1, 1}, .block = {(unsigned)threads, 1, 1}};
}

ct_config ct_via(ct_route route)
{
    return (ct_config){.route = route};
}

static void excuse(const char *call, const char *place, const char *reason, bool is_for_races)
{
    if (!place || !*place)
        ct_misuse("%s needs a place: \"FILE:LINE\", or the name of a function", call);
    if (!reason || !reason[strspn(reason, " \t\n")])
        ct_misuse("%s needs the reason why the %s at %s does no harm", call,
                  is_for_races ? "race" : "finding", place);
    ct_watch_excuse(place, is_for_races);
}

void(ct_excuse)(const char *place, const char *reason)
{
    excuse("ct_excuse", place, reason, false);
}

void(ct_excuse_race)(const char *place, const char *reason)
{
    excuse("ct_excuse_race", place, reason, true);
}

static ct_dim3 fill_in(ct_dim3 size)
{
    return (ct_dim3){size.x, size.y ? size.y : 1, size.z ? size.z : 1};
}

/* What ct_launch_fails says about the launch at a site. A launch among its arguments has another.
 */
static struct {
    ct_site_ site;
    const char *error;
} expectation;

ct_site_ ct_expect_error_(ct_site_ site, const char *error)
{
    if (!error || strncmp(error, "cudaError", strlen("cudaError")) != 0)
        ct_misuse_at(site, "ct_launch_fails takes an error's name, such as \"%s\"",
                     "cudaErrorInvalidValue");
    expectation.site = site;
    expectation.error = error;
    return site;
}

static const char *take_expectation(ct_site_ site)
{
    if (expectation.site.file != site.file || expectation.site.line != site.line)
        return NULL;
    expectation.site = (ct_site_){0};
    return expectation.error;
}

static void choose_schedule(ct_launch_state *launch, int repetition)
{
    const uint64_t run = (uint64_t)repetition + (uint64_t)ct_current.repetition;
    launch->request.seed = ct_hash(ct_hash(ct_current_scope()->key, ~launch->ordinal), run);
    launch->request.schedule = ct_choose_schedule(launch->ordinal, repetition);
    if (!ct_on_gpu())
        ct_launch_name_schedule(launch);
}

/* Iterations that have ended do not count, so --at leaves a kernel's number as it was. */
static uint64_t kernels_before(void)
{
    uint64_t count = 0;
    for (const ct_scope *scope = ct_current.scopes; scope <= ct_current_scope(); ++scope)
        count += scope->kernels;
    return count;
}

/* Whether the launch ran without a fault. It returns from no fault but the expected one. */
static bool run_backend(ct_launch_state *launch)
{
    ct_fault fault = {0}, later_fault = {0};
    ct_inspect_take_suspect();
    ct_inspect_set_launch_count(kernels_before());
    ct_launch_begin_activity(launch);
    const bool started = ct_backend_launch(&launch->request, &fault);
    for (size_t index = 0; started && index < launch->audit_count; ++index)
        ct_audit_collect(&launch->audits[index]);
    const bool finished = ct_backend_finish(&later_fault);
    ct_launch_end_activity();
    ct_current_scope()->kernels += ct_inspect_launch_count() - kernels_before();
    const size_t excused = ct_watch_take_excused();
    if (excused)
        ct_count_excused_races(excused);

    const ct_fault *faults[] = {started ? NULL : &fault, finished ? NULL : &later_fault};
    ct_fault assertion = {0};
    if (!ct_launch_check_assertions(launch, faults[0] ? faults[0] : faults[1], &assertion)) {
        faults[0] = &assertion;
        faults[1] = NULL;
    }
    for (size_t index = 0; index < 2; ++index) {
        const ct_fault *each = faults[index];
        if (each && (each->is_skip || !each->error || !launch->expected_error ||
                     strcmp(each->error, launch->expected_error) != 0))
            ct_launch_fail(launch, each);
    }
    return !faults[0] && !faults[1];
}

static void judge_buffers(ct_launch_state *launch)
{
    ct_text complaint = {0};
    for (size_t index = 0; index < launch->audit_count; ++index)
        ct_audit_judge(&launch->audits[index], launch->name, &complaint);
    if (complaint.length) {
        complaint.data[--complaint.length] = '\0';
        ct_dump(NULL, NULL, &complaint);
        ct_fail_with_fault(launch->site, &complaint);
    }
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_launch_buffer *buffer = &launch->request.buffers[index];
        if (!buffer->is_input && launch->audits[index].storage->role != CT_ROLE_SCRATCH)
            ct_backend_note_output(buffer->device, buffer->bytes);
    }
}

/* A launch that fails as it should must still keep to its buffers, if they can be read. */
static void judge_after_error(ct_launch_state *launch)
{
    if (ct_backend_broken()) {
        ct_current.expected_loss = launch->expected_error;
        for (size_t index = 0; index < launch->audit_count; ++index)
            if (launch->audits[index].may_change)
                ct_storage_device_changed(launch->audits[index].storage);
        return;
    }
    for (size_t index = 0; index < launch->audit_count; ++index)
        ct_audit_collect(&launch->audits[index]);
    ct_storage_wait();
    judge_buffers(launch);
}

/* False if it ended with the expected error. */
static bool run_once(ct_launch_state *launch)
{
    const size_t mark = ct_ownership_mark();
    /* Placing a buffer may skip the case, which must not leave a checksum on its way back. */
    ct_launch_place(launch);
    for (size_t index = 0; index < launch->audit_count; ++index)
        ct_audit_prepare(&launch->audits[index]);
    const bool succeeded = run_backend(launch);
    if (succeeded)
        judge_buffers(launch);
    else
        judge_after_error(launch);
    ct_ownership_release(mark);
    return succeeded;
}

static ct_buffer **copy_outputs(const ct_launch_state *launch)
{
    ct_buffer **copies = ct_own_memory(launch->audit_count * sizeof(void *), _Alignof(void *));
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_audit *audit = &launch->audits[index];
        copies[index] = audit->may_change ? ct_copy(&audit->storage->buffer) : NULL;
    }
    return copies;
}

/* Runs the launch again and again from the same state, and holds each result to the first. */
static void run_repeatedly(ct_launch_state *launch)
{
    const size_t mark = ct_ownership_mark();
    ct_buffer **before = copy_outputs(launch);
    run_once(launch);
    ct_buffer **first = copy_outputs(launch);
    for (int repetition = 1; repetition < ct_run_settings.repeat; ++repetition) {
        for (size_t index = 0; index < launch->audit_count; ++index)
            if (before[index])
                ct_storage_assign(launch->audits[index].storage, ct_storage_of(before[index]));
        choose_schedule(launch, repetition);
        run_once(launch);
        for (size_t index = 0; index < launch->audit_count; ++index) {
            const ct_audit *audit = &launch->audits[index];
            if (!first[index] || audit->storage->role == CT_ROLE_SCRATCH)
                continue;
            char subject[256];
            snprintf(subject, sizeof subject,
                     "%s gave two results for one input, and the test is not CT_NONDETERMINISTIC\n"
                     "`%s` in run %d, against run 1",
                     launch->name, audit->name, repetition + 1);
            ct_check_repeated(launch->site, subject, &audit->storage->buffer, first[index]);
        }
    }
    ct_ownership_release(mark);
}

static void run(ct_launch_state *launch)
{
    ct_argument_ *scratch = ct_launch_withhold_scratch(launch);
    ct_launch_admit(launch);
    choose_schedule(launch, 0);
    if (scratch) {
        if (!run_once(launch))
            return;
        ct_launch_give_scratch(launch, scratch);
        ct_launch_admit(launch);
    }
    for (size_t index = 0; index < launch->audit_count; ++index)
        ct_dump_remember(launch->name, launch->audits[index].name, launch->audits[index].storage);

    if (launch->expected_error) {
        if (run_once(launch))
            ct_fail(launch->site, "%s succeeded, and should have failed with %s", launch->name,
                    launch->expected_error);
        return;
    }
    if (ct_current.is_timed)
        ct_launch_time(launch);
    if (ct_run_settings.repeat > 1 && !ct_current.nondeterministic)
        run_repeatedly(launch);
    else
        run_once(launch);
}

void ct_launch_entry_(ct_site_ site, const char *name, size_t entry, ct_config config,
                      const ct_argument_ *arguments, size_t argument_count)
{
    const char *expected_error = take_expectation(site);
    if (ct_current.expected_loss)
        ct_misuse_at(site,
                     "%s leaves the device unusable, so that launch must be the last of its case",
                     ct_current.expected_loss);
    if ((unsigned)config.route > CT_ROUTE_DEVICE)
        ct_misuse_at(site, "the launch of %s has route %d, which is no ct_route", name,
                     (int)config.route);
    const ct_instance_ *const *instances = ct_current.combination->instances;
    if (!instances || !instances[entry])
        ct_misuse_at(site, "this test launches %s, so it needs CT_RUNS(%s)", name, name);
    if (config.route == CT_ROUTE_DEVICE && !ct_on_gpu())
        ct_skip_unsupported("a launch from device code needs a GPU");
    config.grid = fill_in(config.grid);
    config.block = fill_in(config.block);
    config.cluster = config.cluster.x ? fill_in(config.cluster) : (ct_dim3){0};
    if (config.cluster.x && config.route == CT_ROUTE_DEVICE)
        ct_misuse_at(site, "CT_ROUTE_DEVICE cannot give %s a size of cluster", name);
    if (config.cluster.x && !ct_backend_device()->architecture)
        ct_skip_unsupported("the host backend has no clusters");

    /* Misuse that the buffers or the backend find from here on is this call's. */
    const ct_site_ outer_site = ct_enter_call_(site.file, site.line);
    ct_launch_state launch = {.site = site,
                              .name = name,
                              .request = {.instance = instances[entry], .config = config},
                              .ordinal = ct_current_scope()->launches++,
                              .expected_error = expected_error,
                              .argument_count = argument_count};
    memcpy(launch.arguments, arguments, argument_count * sizeof *arguments);
    run(&launch);
    ct_leave_call_(&outer_site);
    ct_pass();
}
