/* The replacement for the CUDA runtime, as a test framework sees it. Other programs need only
 * CUDA's own headers. */
#ifndef CT_SIM_RUNTIME_RUNTIME_H
#define CT_SIM_RUNTIME_RUNTIME_H

#include "sim/device/device.h"

#include <cuda_runtime_api.h>

/* Hears of a kernel's fault or of something that the simulator lacks, or with NULL of a call that
 * added reports. It is called as a runtime call returns, with nothing locked, and need not return.
 */
typedef void ct_sim_listener(const ct_sim_problem *problem);

/* From now on the runtime reads no environment variable, prints nothing, and leaves the reports and
 * the exit status to the caller. The device has at least that compute capability, times ten. */
void ct_sim_take_over(ct_sim_listener *listener, int architecture);

/* Chooses the order of streams, blocks and threads for the work that runs next. */
void ct_sim_set_schedule(ct_schedule schedule, uint64_t seed);

/* Gives each launch its `note_line`. */
void ct_sim_watch_lines(void (*note_line)(const char *file, int line));

/* Copies after all work so far, whatever the state of the device and of any capture. */
void ct_sim_copy_now(void *to, const void *from, size_t bytes);

/* Stands for a kernel's address, where the kernel has an image and no host code. */
const void *ct_sim_function_in(const void *image, const char *name);

/* Launches with as much shared memory as a kernel can ask for, whether or not it has asked. */
cudaError_t ct_sim_launch_opted_in(const void *function, dim3 grid, dim3 block, void **arguments,
                                   size_t shared_bytes, cudaStream_t stream);

/* The limit that the last refused launch broke, or "". */
const char *ct_sim_last_refusal(void);

/* Reports the work that neither the host nor the next work on `stream` would wait for. */
void ct_sim_report_unjoined(cudaStream_t stream);

/* Runs all work that waits, even while a stream is captured. */
void ct_sim_finish(void);

/* Forgets every error, sticky ones too. Memory stays as it is. */
void ct_sim_forget_errors(void);

/* Whether later calls could tell this device from a new one, by more than its free memory. */
bool ct_sim_has_lasting_changes(void);

#endif
