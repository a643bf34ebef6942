#include "sim/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool ct_sim_fail(ct_sim_problem *problem, ct_sim_status status, const char *format, ...)
{
    if (problem->status != CT_SIM_FINE)
        return false;
    problem->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}
