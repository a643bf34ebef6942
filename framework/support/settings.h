/* What the command line changes about how a case runs. Plain data, so that it can be copied to
 * another process. */
#ifndef CT_SUPPORT_SETTINGS_H
#define CT_SUPPORT_SETTINGS_H

#include "support/trace_choice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CT_DEFAULT_SEED UINT64_C(1)

/* Which side of each buffer lies against an unmapped page. */
typedef enum { CT_FENCE_NONE, CT_FENCE_END, CT_FENCE_START } ct_fence;

/* The order in which a backend with no GPU runs threads and resident blocks. MIXED takes one of the
 * other three for each launch. */
typedef enum {
    CT_SCHEDULE_MIXED,
    CT_SCHEDULE_FORWARD,
    CT_SCHEDULE_REVERSE,
    CT_SCHEDULE_SEEDED
} ct_schedule;

/* How many schedules MIXED takes in turn. */
enum { CT_SCHEDULE_TURNS = 3 };

/* As --schedule spells it. */
const char *ct_schedule_name(ct_schedule schedule);

/* Guard zones would blind a memory checker, and poison would blind one that looks for reads of
 * unwritten memory. */
typedef enum { CT_BUFFERS_GUARDED, CT_BUFFERS_EXACT, CT_BUFFERS_UNWRITTEN } ct_buffer_mode;

typedef struct {
    uint64_t seed;
    /* Replaces the count of every CT_FOR_SEEDS; 0 keeps each loop's own. */
    int seeds;
    /* How often each launch runs on the same input; at least 1. */
    int repeat;
    ct_fence fence;
    ct_schedule schedule;
    ct_buffer_mode buffers;
    /* Cases run in the runner's own process, which cannot be replaced. */
    bool no_fork;
    /* A case that passes runs again, and its launches are timed. */
    bool bench;
    /* The most bytes that one case's buffers may hold; 0 for no limit. */
    size_t memory_limit;
    /* Where a failed check saves its arrays; "" for nowhere. */
    char dump_directory[4096];
    /* The simulator's checks that are off: names from --no-check with commas between, each once. */
    char unchecked[128];
    /* What --arch gave, such as "90a"; "" for the architecture that Cuterion was set up with. */
    char architecture[4];
    /* Whether two writes of one value are a race too. */
    bool reports_same_value;
    /* The absolute path that --coverage gave; "" for no coverage. */
    char coverage_path[4096];
    bool covers_libraries;
    bool counts_traffic;
    ct_trace_choice trace;
    /* Where executors append each case's counts, for the runner to sum. */
    char coverage_spool[64];
    /* The `pattern` of the running case's ct_trial. */
    int pattern_on_trial;
} ct_settings;

/* Starts as the defaults. The runner fills it in before the first case. */
extern ct_settings ct_run_settings;

#endif
