/* Functions that are NULL unless the executable has that sanitizer, whether or not the framework
 * itself was built with it. */
#ifndef CT_RUNNER_RECORDS_SANITIZERS_H
#define CT_RUNNER_RECORDS_SANITIZERS_H

extern void ct_asan_init(void) __asm__("__asan_init") __attribute__((weak));
extern int ct_find_leaks(void) __asm__("__lsan_do_recoverable_leak_check") __attribute__((weak));

#endif
