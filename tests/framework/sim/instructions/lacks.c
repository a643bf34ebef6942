/* Decodes each kernel of a module, and prints a line for each thing that the simulator lacks for
 * it: the kernel's name, a tab, and what that is. Each function that the module does not define is
 * printed so too.
 *
 *     sim-lacks FILE.ptx
 */
#include "sim/device/device.h"

#include <stdio.h>

static void print_lacks(const ct_sim_kernel *kernel)
{
    const char *name = kernel->routines.items[0].name;
    for (size_t at = 0; at < kernel->code.count; ++at)
        if (kernel->code.items[at].kind == CT_SIM_STOP_AT_UNKNOWN)
            printf("%s\t%s\n", name, kernel->code.items[at].text);
    for (size_t index = 1; index < kernel->routines.count; ++index)
        if (!kernel->routines.items[index].function->has_body)
            printf("%s\tcalls to %s\n", name, kernel->routines.items[index].name);
}

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;
    char *ptx = NULL;
    size_t room = 0;
    const ssize_t length = file ? getdelim(&ptx, &room, '\0', file) : -1;
    if (length < 0) {
        fprintf(stderr, "usage: sim-lacks FILE.ptx\n");
        return 2;
    }
    fclose(file);
    ct_sim_problem problem = {0};
    ct_sim_module *module = ct_sim_load(ptx, (size_t)length, &problem);
    for (size_t index = 0; module && !problem.status && index < module->functions.count; ++index) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", CT_SIM_SHOW(module->functions.items[index].name));
        const ct_sim_kernel *kernel = ct_sim_find_kernel(module, name, &problem);
        if (kernel)
            print_lacks(kernel);
    }
    if (problem.status)
        fprintf(stderr, "%s\n", problem.text);
    if (module)
        ct_sim_unload(module);
    free(ptx);
    return problem.status != CT_SIM_FINE;
}
