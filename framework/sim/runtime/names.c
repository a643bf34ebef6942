#include "sim/runtime/names.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_KERNEL_NAME = 200 };

char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

/* The length of a function's name without the list of parameters that ends it. */
static size_t without_parameters(const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || name[length - 1] != ')')
        return length;
    int depth = 0;
    do {
        --length;
        depth += (name[length] == ')') - (name[length] == '(');
    } while (length > 0 && depth > 0);
    return length;
}

void ct_runtime_append_kernel_name(ct_text *text, const char *mangled)
{
    char *demangled = strncmp(mangled, "_Z", 2) ? NULL : __cxa_demangle(mangled, NULL, NULL, NULL);
    const char *name = demangled ? demangled : mangled;
    if (strncmp(name, "void ", 5) == 0)
        name += 5;
    const size_t length = without_parameters(name);
    if (length > LONGEST_KERNEL_NAME)
        ct_text_printf(text, "%.*s...", LONGEST_KERNEL_NAME, name);
    else
        ct_text_append(text, name, length);
    free(demangled);
}

/* The first object is the executable. */
static int subtract_load_address(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    *(uintptr_t *)address -= object->dlpi_addr;
    return 1;
}

void ct_runtime_append_call_site(ct_text *text, const void *return_address)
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
        /* The toolkit's inline wrappers and nvcc's stubs are not the user's code. */
        if (number > 0 && !strstr(line, "/cuda_runtime") && !strstr(line, "/crt/") &&
            !strstr(line, ".stub.c")) {
            ct_text_printf(text, " at %.*s:%ld", (int)(colon - line), line, number);
            break;
        }
    }
    pclose(lines);
}
