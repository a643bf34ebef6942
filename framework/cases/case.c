#include "backends/backend.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/sections.h"
#include "cases/verdict.h"
#include "elements/type.h"
#include "support/hash.h"
#include "support/settings.h"

#include <cuterion/internal/call_site.h>

#include <inttypes.h>
#include <string.h>

ct_current_case ct_current;

static ct_test_ *first_test, **next_test = &first_test;
static bool set_up_began;

void ct_register_(ct_test_ *test)
{
    *next_test = test;
    next_test = &test->next;
}

const ct_test_ *ct_registered_tests(void)
{
    return first_test;
}

ct_scope *ct_current_scope(void)
{
    return &ct_current.scopes[ct_current.position->iteration.count];
}

uint64_t ct_next_seed(void)
{
    ct_scope *scope = ct_current_scope();
    return ct_hash(scope->key, scope->draws++);
}

ct_schedule ct_choose_schedule(uint64_t ordinal, int repetition)
{
    if (ct_run_settings.schedule != CT_SCHEDULE_MIXED)
        return ct_run_settings.schedule;
    const uint64_t turn = ct_current_scope()->schedule_turn + ordinal + (uint64_t)repetition +
                          (uint64_t)ct_current.repetition;
    const ct_schedule schedule = (ct_schedule)(CT_SCHEDULE_FORWARD + turn % CT_SCHEDULE_TURNS);
    ++ct_current.scheduled_launches;
    ct_current.schedules_met |= 1U << schedule;
    return schedule;
}

unsigned ct_case_missed_schedules(void)
{
    const unsigned all = ((1U << CT_SCHEDULE_TURNS) - 1) << CT_SCHEDULE_FORWARD;
    const bool had_launches = ct_current.scheduled_launches >= CT_SCHEDULE_TURNS;
    return had_launches && !ct_on_gpu() ? all & ~ct_current.schedules_met : 0;
}

const void *ct_current_axes_(void)
{
    if (!ct_current.combination)
        ct_misuse("ct_launch needs a CT_TEST, whose CT_RUNS names the kernel");
    return ct_current.combination->axes;
}

bool ct_on_gpu(void)
{
    return strcmp(ct_backend_name(), "cuda") == 0;
}

bool ct_sanitized(void)
{
    return ct_run_settings.buffers != CT_BUFFERS_GUARDED;
}

static void leave_loops(void)
{
    ct_current.position->iteration.count = 0;
    ct_current.position->capture_count = 0;
    ct_current.position->activity[0] = '\0';
    ct_current.position->last_launch[0] = '\0';
    ct_call_site_ = (ct_site_){0};
}

void ct_case_begin(const char *name, ct_site_ site, const ct_iteration *pins, ct_position *position,
                   const ct_sink *sink)
{
    const uint64_t key = ct_hash_string(ct_hash(0, ct_run_settings.seed), name);
    ct_current =
        (ct_current_case){.name = name,
                          .site = site,
                          .pins = pins,
                          .position = position,
                          .sink = sink,
                          .scopes = {{.key = key, .turn = key >> 32, .schedule_turn = key >> 32}}};
    set_up_began = false;
    leave_loops();
    ct_sections_begin_run();
    ct_backend_begin_case(name);
}

void ct_case_time_launches(void)
{
    ct_current.is_timed = true;
}

static void require_capable_device(const ct_type *type)
{
    const int has = ct_backend_device()->architecture, needs = ct_type_architecture(type);
    if (has && has < needs)
        ct_skip_unsupported("%s needs compute capability %d.%d, and this GPU has %d.%d", type->name,
                            needs / 10, needs % 10, has / 10, has % 10);
}

static void require_pins_used(void)
{
    for (int index = 0; ct_current.pins && index < ct_current.pins->count; ++index) {
        const ct_loop_value *pin = &ct_current.pins->values[index];
        if (ct_current.position->pins_used >> index & 1 || pin->is_optional)
            continue;
        if (pin->word[0])
            ct_skip("--at: no loop named %s takes the value %s", pin->name, pin->word);
        ct_skip("--at: no loop named %s takes the value %" PRId64, pin->name, pin->value);
    }
}

void ct_case_leave_body(void)
{
    ct_sections_end_run();
    if (ct_current.combination && !ct_sections_remain())
        require_pins_used();
    if (ct_current.size_left_out)
        ct_skip("the size %" PRId64 " of CT_PAST_LIMITS needs a GPU; no smaller one failed",
                ct_current.size_left_out);
}

void ct_case_run(const ct_test_ *test, const ct_case_ *combination)
{
    ct_current.combination = combination;
    ct_current.nondeterministic = test->nondeterministic;
    if (combination->demanding_type)
        require_capable_device(combination->demanding_type);

    set_up_began = true;
    if (test->setup)
        test->setup(combination->axes);

    const ct_scope start = ct_current.scopes[0];
    const size_t mark = ct_ownership_mark();
    combination->body(combination->axes);
    while (test->nondeterministic && !ct_current.is_timed &&
           ++ct_current.repetition < ct_run_settings.repeat) {
        ct_ownership_release(mark);
        ct_current.scopes[0] = start;
        combination->body(combination->axes);
    }
}

void ct_case_tear_down(const ct_test_ *test, const ct_case_ *combination)
{
    leave_loops();
    if (set_up_began && test->teardown)
        test->teardown(combination->axes);
}

bool ct_case_expected_loss(void)
{
    return ct_current.expected_loss != NULL;
}

void ct_case_end(void)
{
    ct_ownership_release(0);
    ct_backend_end_case();
    ct_current.sink = NULL;
}
