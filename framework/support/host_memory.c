#include "support/host_memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The number after `label` at the start of a line, or `otherwise`. */
static size_t read_number(const char *path, const char *label, size_t otherwise)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return otherwise;
    size_t number = otherwise;
    char line[256], *end;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        const size_t parsed = strtoull(line + strlen(label), &end, 10);
        number = end == line + strlen(label) ? otherwise : parsed;
        break;
    }
    fclose(file);
    return number;
}

size_t ct_host_memory_available(void)
{
    const size_t machine = read_number("/proc/meminfo", "MemAvailable:", SIZE_MAX / 1024) * 1024;
    const size_t limit = read_number("/sys/fs/cgroup/memory.max", "", SIZE_MAX);
    const size_t used = read_number("/sys/fs/cgroup/memory.stat", "anon ", 0);
    const size_t container = limit > used ? limit - used : 0;
    return machine < container ? machine : container;
}

const char *ct_address_limit_note(void)
{
    static _Thread_local char note[80];
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return "";
    snprintf(note, sizeof note, "; `ulimit -v` limits the address space to %zu bytes",
             (size_t)limit.rlim_cur);
    return note;
}
