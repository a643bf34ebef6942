/* One call of ct_launch, and what the parts of this folder ask of each other. */
#ifndef CT_LAUNCH_LAUNCH_H
#define CT_LAUNCH_LAUNCH_H

#include "backends/backend.h"
#include "launch/audit.h"

typedef struct {
    ct_site_ site;
    const char *name;
    ct_launch_request request;
    /* Which of the scope's launches this is. */
    uint64_t ordinal;
    /* The name of the error that it must end with, or NULL. */
    const char *expected_error;
    ct_argument_ arguments[CT_MOST_ARGUMENTS];
    size_t argument_count;
    /* One for each buffer, however often it or its slices are passed or pointed at. */
    ct_audit *audits;
    size_t audit_count;
} ct_launch_state;

/* arguments.c */

/* Checks the arguments' types, and lists the buffers among them. */
void ct_launch_admit(ct_launch_state *launch);

/* Puts the buffers on the device, and fills in the request's arguments and buffers. They lie in
 * memory that the case owns. */
void ct_launch_place(ct_launch_state *launch);

/* assertion.c */

/* After ct_backend_finish. False, with a fault, if a ct_assert failed. That takes the place of
 * `other`, the launch's own fault, which may be NULL. */
bool ct_launch_check_assertions(const ct_launch_state *launch, const ct_fault *other,
                                ct_fault *fault);

/* tensor_maps.c */

/* For a CT_ARGUMENT_MAP_ whose buffer is on the device. The case owns the result. */
void *ct_launch_encode_map(const ct_launch_state *launch, const ct_argument_ *argument);

/* messages.c */

/* Around the backend's work, so that the runner can say what went wrong if the process dies. */
void ct_launch_begin_activity(ct_launch_state *launch);
void ct_launch_end_activity(void);

/* Adds the launch's schedule to what a later failure shows. */
void ct_launch_name_schedule(const ct_launch_state *launch);

/* Skips the case instead if the backend lacks something. */
CT_NORETURN_ void ct_launch_fail(const ct_launch_state *launch, const ct_fault *fault);

/* scratch.c */

/* The argument that CT_SCRATCH gave, or NULL. Until ct_launch_give_scratch it is a null pointer,
 * which asks the function how much it needs. */
ct_argument_ *ct_launch_withhold_scratch(ct_launch_state *launch);
void ct_launch_give_scratch(const ct_launch_state *launch, ct_argument_ *argument);

/* timing.c */

/* Measures the launch and reports the result. Its buffers end as they began. */
void ct_launch_time(ct_launch_state *launch);

#endif
