/* One program asks the CUDA runtime many questions, and prints each with its answer. answers.txt is
 * what it printed on a GPU. */
#ifndef TESTS_SIM_RUNTIME_ANSWERS_H
#define TESTS_SIM_RUNTIME_ANSWERS_H

#include "kernels.h"

#include <stdio.h>

/* Prints a call's error, and the last error too if that is another. */
#define ASK(...) print_error(#__VA_ARGS__, __VA_ARGS__)
void print_error(const char *question, cudaError_t error);

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

enum { DATA_BYTES = 8192 };

/* DATA_BYTES of device memory, which holds zeros as each topic starts. */
extern int *data;

/* Waits for the device, and gives the element; -1 after an error. */
int take(int index);

cudaError_t launch(const void *kernel, unsigned threads, size_t shared_bytes, int digit,
                   cudaStream_t stream);

/* Launches one thread that appends the digit 0. */
cudaError_t launch_with(cudaLaunchAttributeID id, cudaLaunchAttributeValue value,
                        cudaStream_t stream);

void ask_about_memory(void);
void ask_about_copies(void);
void ask_about_symbols(void);
void ask_about_streams(void);
void ask_about_capture(void);
void ask_about_graphs(void);
void ask_about_recorded_graphs(cudaStream_t stream);

#endif
