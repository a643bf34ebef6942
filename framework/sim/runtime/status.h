/* How the core's sources refuse a call. A front has macros of its own. */
#ifndef CT_SIM_RUNTIME_STATUS_H
#define CT_SIM_RUNTIME_STATUS_H

#include "sim/problem.h"

#include <assert.h>

#define TRY(call)                            \
    do {                                     \
        const ct_sim_status tried_ = (call); \
        if (tried_ != CT_SIM_FINE)           \
            return tried_;                   \
    } while (0)

#define REQUIRE(condition, status) \
    do {                           \
        if (!(condition))          \
            return status;         \
    } while (0)

#endif
