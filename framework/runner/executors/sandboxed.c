#include "runner/executors/sandboxed.h"

#include "runner/criterion/bridge.h"
#include "runner/executors/execute.h"
#include "runner/executors/shared.h"
#include "runner/records/output.h"
#include "runner/records/sanitizers.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A sandbox inherits no file beyond the standard three, so this holds a path to the memory. */
#define SHARED_PATH "CUTERION_SANDBOX"

static ct_shared *map_executor_memory(void)
{
    const char *path = getenv(SHARED_PATH);
    int file = path ? open(path, O_RDWR) : -1;
    void *memory = mmap(NULL, sizeof(ct_shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        perror("cuterion: the sandbox cannot reach its executor");
        _exit(EXIT_FAILURE);
    }
    close(file);
    return memory;
}

static void run_case(void)
{
    ct_shared *shared = map_executor_memory();
    ct_record *record = &shared->ring[0];
    ct_catalog catalog;
    ct_text error = {0};
    ct_catalog_build(&catalog, ct_criterion_add_tests, &error);
    const ct_entry *entry = &catalog.entries[record->request.entry];
    ct_run_settings = shared->settings;
    record->parameter += entry->is_parameterized;
    ct_output_keep_order();
    if (ct_shared_open_backend(shared))
        ct_execute(entry, record);
    else
        ct_record_fail(record, entry->site, shared->fault.text);
    if (ct_find_leaks && !record->failure_count && !record->skips && ct_find_leaks())
        ct_record_fail(record, entry->site, "the case leaked memory");
    ct_text_free(&error);
    ct_catalog_free(&catalog);
}

static void enter_test(void)
{
    ct_criterion_serve_sandbox(run_case, false);
}

static void enter_parameterized_test(void)
{
    ct_criterion_serve_sandbox(run_case, true);
}

void ct_execute_in_sandbox(const ct_entry *entry, ct_record *record, int shared_file)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), shared_file);
    setenv(SHARED_PATH, path, 1);
    ct_criterion_run_in_sandbox(entry, record,
                                entry->is_parameterized ? enter_parameterized_test : enter_test);
}
