#ifndef PATTERNS_H
#define PATTERNS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Called after each launch, with its name and its cudaError_t. */
typedef void pattern_listener(const char *label, int status);

void run_patterns(pattern_listener *hear);

#ifdef __cplusplus
}
#endif

#endif
