#include "sim/fronts/libraries/real.h"

#include "sim/fronts/cudart/call.h"

#include <dlfcn.h>
#include <string.h>

void *ct_function_of(const char *file, const char *what, const char *name)
{
    LOCK_AS(name);
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) {
        ct_sim_problem problem = {0};
        ct_sim_fail(&problem, CT_SIM_LACKS, "%s needs %s: %s", ct_runtime_thread.call.name, what,
                    dlerror());
        ct_runtime_raise(&problem);
    }
    return function;
}

void *ct_real_function(const char *name)
{
    const char *path = strncmp(name, "nvrtc", strlen("nvrtc")) == 0     ? CT_REAL_NVRTC
                       : strncmp(name, "curand", strlen("curand")) == 0 ? CT_REAL_CURAND
                                                                        : CT_REAL_CUBLAS;
    return ct_function_of(path, "the toolkit's library", name);
}
