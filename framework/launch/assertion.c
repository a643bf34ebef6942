#include "backends/assertion.h"
#include "launch/launch.h"

#include <string.h>

bool ct_launch_check_assertions(const ct_launch_state *launch, const ct_fault *other,
                                ct_fault *fault)
{
    const ct_instance_ *instance = launch->request.instance;
    if (!instance->assertion)
        return true;
    ct_assertion_ record;
    const bool has_failed = ct_backend_take_assertion(instance, &record);
    if (!has_failed)
        return other || ct_backend_finish(fault);
    ct_describe_assertion(&record, fault);
    /* Any other finding may only follow from the threads that stopped, but a lost device matters.
     */
    const size_t length = strlen(fault->text);
    if (other && ct_backend_broken())
        snprintf(fault->text + length, sizeof fault->text - length, "\nand then: %.2048s",
                 other->text);
    return false;
}
