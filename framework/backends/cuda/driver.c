#include "backends/cuda/driver.h"

#include <dlfcn.h>

void *ct_driver_function(const char *name)
{
    static void *driver;
    if (!driver)
        driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return dlsym(driver, name);
}
