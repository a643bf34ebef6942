#include "sim/call_site.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uintptr_t address;
    /* Empty for the executable. */
    const char *file;
} site;

/* Makes the address one within the file that holds it. */
static int find_file(struct dl_phdr_info *object, size_t size, void *found)
{
    (void)size;
    site *site = found;
    const uintptr_t within = site->address - object->dlpi_addr;
    for (int index = 0; index < object->dlpi_phnum; ++index) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[index];
        if (part->p_type == PT_LOAD && within - part->p_vaddr < part->p_memsz) {
            site->address = within;
            site->file = object->dlpi_name;
            return 1;
        }
    }
    return 0;
}

void ct_sim_append_call_site(ct_text *text, const void *return_address)
{
    if (!return_address)
        return;
    site site = {.address = (uintptr_t)return_address - 1};
    /* With the C library's debug files installed, memcpy has lines too. */
    if (!dl_iterate_phdr(find_file, &site) || strstr(site.file, "/libc.so"))
        return;
    const int file = open(*site.file ? site.file : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    char line[4096];
    snprintf(line, sizeof line, "addr2line -i -e /proc/%d/fd/%d %#zx 2>/dev/null", (int)getpid(),
             file, (size_t)site.address);
    FILE *lines = popen(line, "r"); /* NOLINT(cert-env33-c): the command holds only numbers. */
    while (lines && fgets(line, sizeof line, lines)) {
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
    if (lines)
        pclose(lines);
    close(file);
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
