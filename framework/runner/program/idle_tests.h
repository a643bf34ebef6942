/* Meson and CTest pass a run in which every test is skipped, and one test cannot know what the
 * others will do. So each test that runs no case signs a file, and the last to sign fails. */
#ifndef CT_RUNNER_PROGRAM_IDLE_TESTS_H
#define CT_RUNNER_PROGRAM_IDLE_TESTS_H

#include <stdbool.h>

/* Records that this test ran no case. True if, in this run of the harness, every test of the
 * project now has. False where the build or the system does not tell. */
bool ct_idle_tests_join(void);

#endif
