#include "backends/backend.h"
#include "backends/watch.h"
#include "buffers/value.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/compare.h"
#include "checks/dump.h"
#include "elements/type.h"
#include "launch/audit.h"
#include "support/hash.h"

#include <cuterion/internal/call_site.h>

#include <limits.h>
#include <stdio.h>

/* `cuterion stamp` refuses more. */
enum { MOST_ARGUMENTS = 32 };

/* A fault this near a buffer is taken to be about it. */
enum { NEAR_BYTES = 1 << 20 };

typedef struct {
    ct_site_ site;
    const char *name;
    ct_launch_request request;
    /* Which of the scope's launches this is. */
    uint64_t ordinal;
    const ct_argument_ *arguments;
    size_t argument_count;
    /* One for each buffer, however often it is passed. */
    ct_audit audits[MOST_ARGUMENTS];
    size_t audit_count;
} launch;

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

void(ct_excuse_race)(const char *place, const char *reason)
{
    if (!place || !place[0])
        ct_misuse("ct_excuse_race needs a place: \"FILE:LINE\", or the name of a function");
    if (!reason || !reason[strspn(reason, " ")])
        ct_misuse("ct_excuse_race needs the reason why the race at %s does no harm", place);
    ct_watch_excuse_races(place);
}

static ct_dim3 fill_in(ct_dim3 size)
{
    return (ct_dim3){size.x, size.y ? size.y : 1, size.z ? size.z : 1};
}

static bool is_buffer(const ct_argument_ *argument)
{
    return argument->kind == CT_ARGUMENT_IN_ || argument->kind == CT_ARGUMENT_OUT_;
}

static void require_type(const launch *self, const ct_argument_ *argument, const ct_type *given)
{
    if (argument->type && (!given || !ct_type_same(argument->type, given)))
        ct_misuse_at(self->site, "`%s` of %s is %s in this case, and was given %s", argument->name,
                     self->name, argument->type->name, given ? given->name : "no value");
}

static void admit(launch *self, const ct_argument_ *argument)
{
    if (argument->kind == CT_ARGUMENT_VALUE_) {
        const ct_value *value = argument->object;
        require_type(self, argument, value->type);
        ct_value_required(*value);
    }
    if (!is_buffer(argument) || !argument->object)
        return;
    ct_storage *storage = ct_storage_of(argument->object);
    if (storage->role != CT_ROLE_SCRATCH)
        require_type(self, argument, storage->buffer.type);

    ct_audit *audit = self->audits;
    while (audit < self->audits + self->audit_count && audit->storage != storage)
        ++audit;
    if (audit == self->audits + self->audit_count)
        self->audits[self->audit_count++] = (ct_audit){.name = argument->name, .storage = storage};
    audit->may_change |= argument->kind == CT_ARGUMENT_OUT_ && storage->role != CT_ROLE_INPUT;
}

static void blame_buffer(const launch *self, const char *address, ct_text *message)
{
    const ct_audit *nearest = NULL;
    uintptr_t least = NEAR_BYTES;
    for (const ct_audit *audit = self->audits; audit < self->audits + self->audit_count; ++audit) {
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

static void describe_fault(const launch *self, const ct_fault *fault, ct_text *message)
{
    ct_text_printf(message, "%s failed: %s", self->name, fault->text);
    if (fault->address) {
        blame_buffer(self, fault->address, message);
    } else if (ct_run_settings.fence != CT_FENCE_NONE && ct_backend_broken()) {
        /* A GPU does not say which address it refused. */
        ct_text_printf(message, "\n  a fence lies at the %s of:",
                       ct_run_settings.fence == CT_FENCE_END ? "end" : "start");
        for (size_t audit = 0; audit < self->audit_count; ++audit)
            ct_text_printf(message, " `%s`", self->audits[audit].name);
    }
}

/* The launch that the backend is running. */
static const launch *running;

/* Says where the case is, and what has gone wrong, for the runner to read if the process dies. */
static void note_activity(const launch *self, const char *trouble)
{
    snprintf(ct_current.position->activity, sizeof ct_current.position->activity,
             "in %s, launched at %s:%d%s%s", self->name, self->site.file, self->site.line,
             trouble[0] ? "\n" : "", trouble);
}

static void skip_if_unsupported(const launch *self, const ct_fault *fault)
{
    if (!fault->is_skip)
        return;
    ct_current.position->activity[0] = '\0';
    ct_skip_unsupported("%s: %s", self->name, fault->text);
}

static void announce(const ct_fault *fault)
{
    skip_if_unsupported(running, fault);
    ct_text message = {0};
    describe_fault(running, fault, &message);
    note_activity(running, ct_text_string(&message));
    ct_text_free(&message);
}

CT_NORETURN_ static void fail_with_fault(const launch *self, const ct_fault *fault)
{
    skip_if_unsupported(self, fault);
    ct_text message = {0};
    describe_fault(self, fault, &message);
    ct_fail_with(self->site, &message);
}

/* A comparison may follow several launches, so the line names as many of the latest as fit. */
static void name_schedule(const launch *self)
{
    char *line = ct_current.position->last_launch, earlier[sizeof ct_current.position->last_launch];
    const size_t size = sizeof earlier;
    memcpy(earlier, line, size);
    const size_t length = (size_t)snprintf(line, size, "%.100s ran under --schedule %s", self->name,
                                           ct_schedule_name(self->request.schedule));
    static const char separator[] = ", after ";
    while (earlier[0] && length + strlen(separator) + strlen(earlier) >= size) {
        char *oldest = strrchr(earlier, ',');
        *(oldest ? oldest : earlier) = '\0';
    }
    if (earlier[0]) {
        memcpy(line + length, separator, strlen(separator));
        memcpy(line + length + strlen(separator), earlier, strlen(earlier) + 1);
    }
}

static void choose_schedule(launch *self, int repetition)
{
    const uint64_t run = (uint64_t)repetition + (uint64_t)ct_current.repetition;
    self->request.seed = ct_hash(ct_hash(ct_current_scope()->key, ~self->ordinal), run);
    self->request.schedule = ct_choose_schedule(self->ordinal, repetition);
    if (!ct_on_gpu())
        name_schedule(self);
}

static void run_once(launch *self, int repetition)
{
    const size_t mark = ct_ownership_mark();
    ct_audit *const audits_end = self->audits + self->audit_count;
    /* Placing a buffer may skip the case, which must not leave a checksum on its way back. */
    for (ct_audit *audit = self->audits; audit < audits_end; ++audit)
        ct_storage_on_device(audit->storage);
    for (ct_audit *audit = self->audits; audit < audits_end; ++audit)
        ct_audit_prepare(audit);

    void *addresses[MOST_ARGUMENTS], *pointers[MOST_ARGUMENTS];
    for (size_t index = 0; index < self->argument_count; ++index) {
        const ct_argument_ *argument = &self->arguments[index];
        addresses[index] = argument->object;
        if (argument->kind == CT_ARGUMENT_VALUE_) {
            addresses[index] = ((const ct_value *)argument->object)->bytes;
        } else if (is_buffer(argument)) {
            pointers[index] = argument->object ? ct_storage_of(argument->object)->device : NULL;
            addresses[index] = &pointers[index];
        }
    }
    choose_schedule(self, repetition);
    ct_launch_request request = self->request;
    request.arguments = addresses;
    request.announce = announce;
    ct_launch_buffer buffers[MOST_ARGUMENTS];
    for (size_t index = 0; index < self->audit_count; ++index) {
        const ct_audit *audit = &self->audits[index];
        const ct_storage *storage = audit->storage;
        buffers[index] = (ct_launch_buffer){audit->name, storage->device, storage->bytes,
                                            storage->buffer.type->size, !audit->may_change};
    }
    request.buffers = buffers;
    request.buffer_count = self->audit_count;

    running = self;
    note_activity(self, "");
    ct_fault fault = {0}, later_fault = {0};
    const bool started = ct_backend_launch(&request, &fault);
    for (ct_audit *audit = self->audits; started && audit < audits_end; ++audit)
        ct_audit_collect(audit);
    const bool finished = ct_backend_finish(&later_fault);
    running = NULL;
    ct_current.position->activity[0] = '\0';
    const size_t excused = ct_watch_take_excused();
    if (excused)
        ct_count_excused_races(excused);
    if (!started || !finished)
        fail_with_fault(self, started ? &later_fault : &fault);

    ct_text complaint = {0};
    for (ct_audit *audit = self->audits; audit < audits_end; ++audit)
        ct_audit_judge(audit, self->name, &complaint);
    if (complaint.length) {
        complaint.data[--complaint.length] = '\0';
        ct_dump(NULL, NULL, &complaint);
        ct_fail_with(self->site, &complaint);
    }
    ct_ownership_release(mark);
}

static void copy_outputs(const launch *self, ct_buffer **copies)
{
    for (size_t index = 0; index < self->audit_count; ++index) {
        const ct_audit *audit = &self->audits[index];
        copies[index] = audit->may_change ? ct_copy(&audit->storage->buffer) : NULL;
    }
}

/* Runs the launch again and again from the same state, and holds each result to the first. */
static void run_repeatedly(launch *self)
{
    const size_t mark = ct_ownership_mark();
    ct_buffer *before[MOST_ARGUMENTS] = {0}, *first[MOST_ARGUMENTS] = {0};
    copy_outputs(self, before);
    run_once(self, 0);
    copy_outputs(self, first);
    for (int repetition = 1; repetition < ct_run_settings.repeat; ++repetition) {
        for (size_t index = 0; index < self->audit_count; ++index)
            if (before[index])
                ct_storage_assign(self->audits[index].storage, ct_storage_of(before[index]));
        run_once(self, repetition);
        for (size_t index = 0; index < self->audit_count; ++index) {
            const ct_audit *audit = &self->audits[index];
            if (!first[index] || audit->storage->role == CT_ROLE_SCRATCH)
                continue;
            char subject[256];
            snprintf(subject, sizeof subject,
                     "%s gave two results for one input, and the test is not CT_NONDETERMINISTIC\n"
                     "`%s` in run %d, against run 1",
                     self->name, audit->name, repetition + 1);
            ct_check_repeated(self->site, subject, &audit->storage->buffer, first[index]);
        }
    }
    ct_ownership_release(mark);
}

void ct_launch_entry_(ct_site_ site, const char *name, size_t entry, ct_config config,
                      const ct_argument_ *arguments, size_t argument_count)
{
    if ((unsigned)config.route > CT_ROUTE_GRAPH)
        ct_misuse_at(site, "the launch of %s has route %d, which is no ct_route", name,
                     (int)config.route);
    const ct_instance_ *const *instances = ct_current.combination->instances;
    if (!instances || !instances[entry])
        ct_misuse_at(site, "this test launches %s, so it needs CT_RUNS(%s)", name, name);
    config.grid = fill_in(config.grid);
    config.block = fill_in(config.block);

    /* Misuse that the buffers or the backend find from here on is this call's. */
    const ct_site_ outer_site = ct_enter_call_(site.file, site.line);
    launch self = {.site = site,
                   .name = name,
                   .request = {.instance = instances[entry], .config = config},
                   .ordinal = ct_current_scope()->launches++,
                   .arguments = arguments,
                   .argument_count = argument_count};
    for (size_t index = 0; index < argument_count; ++index)
        admit(&self, &arguments[index]);
    for (size_t index = 0; index < self.audit_count; ++index)
        ct_dump_remember(name, self.audits[index].name, self.audits[index].storage);

    if (ct_run_settings.repeat > 1 && !ct_current.nondeterministic)
        run_repeatedly(&self);
    else
        run_once(&self, 0);
    ct_leave_call_(&outer_site);
    ct_pass();
}
