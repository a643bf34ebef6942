/* Assertions on how a launch uses memory. */
#ifndef CUTERION_TRAFFIC_H
#define CUTERION_TRAFFIC_H

#include <cuterion/internal/call_site.h>

CT_BEGIN_C_

/** Makes a launch, and checks each of its kernels against the members of ct_traffic_limits that
 * follow. Only `sim` can count; elsewhere the launch runs, and the run says what it did not check.
 *
 *     ct_check_traffic(ct_launch(reverse, ct_grid(1, 32), in, out, 32), .no_bank_conflicts = true);
 */
#define ct_check_traffic(launch, ...)                                    \
    do {                                                                 \
        const ct_traffic_limits ct_limits_ = {__VA_ARGS__};              \
        const bool ct_counts_ = ct_begin_traffic_(CT_HERE_, ct_limits_); \
        launch;                                                          \
        if (ct_counts_)                                                  \
            ct_end_traffic_(CT_HERE_, ct_limits_);                       \
    } while (0)

/** What ct_check_traffic allows. A member that is left out sets no limit. */
typedef struct ct_traffic_limits {
    bool no_bank_conflicts;
    /** The most 32-byte sectors of global memory in any one request: 4 for coalesced floats. */
    int sectors_per_request;
    /** ptxas spills no register. */
    bool no_spills;
} ct_traffic_limits;

bool ct_begin_traffic_(ct_site_ site, ct_traffic_limits limits);
void ct_end_traffic_(ct_site_ site, ct_traffic_limits limits);

CT_END_C_

#endif
