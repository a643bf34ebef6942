/* The executors of a run. The crew hands them cases, keeps their deadlines and replaces them. The
 * runner's own process never opens the backend, unless it runs the cases itself. */
#ifndef CT_RUNNER_EXECUTORS_CREW_H
#define CT_RUNNER_EXECUTORS_CREW_H

#include "runner/command_line/options.h"
#include "runner/executors/executor.h"

/* Jobs numbered from 0, which start in that order. */
typedef struct {
    size_t count;
    void *context;
    void (*describe)(void *context, size_t job, ct_request *request);
    /* Called once for each job that ran. False means that no later job should start. */
    bool (*finish)(void *context, size_t job, const ct_record *record);
    /* Called now and then while jobs run; may be NULL. */
    void (*tick)(void *context);
    bool in_sandbox;
    /* Hands an executor one job at a time, so that none starts after `finish` said to stop. */
    bool stops_promptly;
    /* When to give up, by ct_now; 0 for never. */
    double deadline;
} ct_batch;

typedef struct {
    const ct_catalog *catalog;
    const ct_options *options;
    /* Gets a line or more for whatever goes wrong outside a case. */
    ct_text *problems;
    /* The rest starts as zeros. The device is the first one opened. */
    ct_device device;
    /* Where the cases were when the run was interrupted. The crew's user frees it. */
    ct_text interrupted;
    bool has_device, has_failed, in_sandbox;
    struct ct_worker *workers;
    int worker_count;
} ct_crew;

/* Executors stay warm from one batch to the next. False if it gave up: at the deadline, on an
 * interruption, or because no executor can start. */
bool ct_crew_run(ct_crew *crew, const ct_batch *batch);

/* Ends the executors, and waits for what they report as they exit. */
void ct_crew_close(ct_crew *crew);

/* As ct_crew_run, for --no-fork. Once in a run. */
void ct_crew_run_in_process(ct_crew *crew, const ct_batch *batch);

/* Takes note of what ct_shared_open_backend left. */
void ct_crew_note_device(ct_crew *crew, const ct_shared *shared);

/* Appends how far the long launches have come, if any are running. */
void ct_crew_describe_launches(const ct_crew *crew, ct_text *text);

/* Adds a case to `interrupted`. */
void ct_crew_note_interrupted(ct_crew *crew, const ct_record *record);

#endif
