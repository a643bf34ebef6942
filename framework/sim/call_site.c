#include "sim/call_site.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first object is the executable. */
static int subtract_load_address(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    *(uintptr_t *)address -= object->dlpi_addr;
    return 1;
}

void ct_sim_append_call_site(ct_text *text, const void *return_address)
{
    if (!return_address)
        return;
    uintptr_t address = (uintptr_t)return_address - 1;
    dl_iterate_phdr(subtract_load_address, &address);
    char line[4096];
    snprintf(line, sizeof line, "addr2line -i -e /proc/%d/exe %#zx 2>/dev/null", (int)getpid(),
             (size_t)address);
    FILE *lines = popen(line, "r"); /* NOLINT(cert-env33-c): the command holds only numbers. */
    if (!lines)
        return;
    while (fgets(line, sizeof line, lines)) {
        char *colon = strrchr(line, ':');
        const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
        /* Inline wrappers of the toolkit and the system, and nvcc's stubs are not the user's code.
         */
        if (number > 0 && !strstr(line, "/cuda_runtime") && !strstr(line, "/crt/") &&
            !strstr(line, ".stub.c") && !strstr(line, "/usr/include/") &&
            !strstr(line, "/include/c++/")) {
            ct_text_printf(text, " at %.*s:%ld", (int)(colon - line), line, number);
            break;
        }
    }
    pclose(lines);
}

void ct_sim_explain_free(ct_text *text, const char *call, const void *return_address)
{
    if (!call)
        return;
    ct_text_printf(text, "\n  %s", call);
    ct_sim_append_call_site(text, return_address);
    ct_text_printf(text,
                   " frees it. Free it only after this use, in the same stream or after a wait.");
}
