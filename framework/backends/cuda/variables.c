#include "backends/cuda/variables.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/status.h"
#include "support/text.h"

#include <elf.h>
#include <string.h>

typedef struct variable {
    struct variable *next;
    void *device;
    size_t size;
    char initial[];
} variable;

typedef struct unit {
    struct unit *next;
    const ct_module_ *module;
    variable *variables;
    bool was_launched;
} unit;

static unit *units;

static void save_variable(unit *owner, const char *name)
{
    CUdeviceptr address = 0;
    size_t size = 0;
    if (DRIVER(cuModuleGetGlobal_v2)(&address, &size, owner->module->handle, name) != CUDA_SUCCESS)
        return;
    variable *saved = ct_reallocate(NULL, sizeof *saved + size);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    *saved = (variable){owner->variables, (void *)(uintptr_t)address, size};
    ct_cuda_note(cudaMemcpy(saved->initial, saved->device, size, cudaMemcpyDeviceToHost));
    owner->variables = saved;
}

/* CUB's headers bring dozens of empty objects in namespaces, and printf brings its strings. */
static bool holds_state(const char *name, size_t size)
{
    return size > 0 && name[0] != '$' && strncmp(name, "__unnamed", strlen("__unnamed")) != 0 &&
           !(size == 1 && strncmp(name, "_ZN", strlen("_ZN")) == 0);
}

/* The driver cannot list a module's variables, so they are read from its ELF symbol table. */
static void save_variables_of(unit *owner, const char *elf)
{
    static const char global[] = ".nv.global";
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)elf;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(elf + header->e_shoff);
    if (header->e_shstrndx >= header->e_shnum)
        return;
    const char *section_names = elf + sections[header->e_shstrndx].sh_offset;
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; ++table) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(elf + table->sh_offset);
        for (size_t index = 0; index < table->sh_size / sizeof *symbols; ++index) {
            const Elf64_Sym *symbol = &symbols[index];
            const char *name = elf + sections[table->sh_link].sh_offset + symbol->st_name;
            if (symbol->st_shndx < header->e_shnum && holds_state(name, symbol->st_size) &&
                !strncmp(section_names + sections[symbol->st_shndx].sh_name, global,
                         strlen(global)))
                save_variable(owner, name);
        }
    }
}

/* A fatbin starts with 8 bytes of identification and the size of the rest. The image may also be
 * the text of a .ptx file, which has no ELF. */
static const char *first_elf(const char *fatbin)
{
    if (strncmp(fatbin, "\x50\xed\x55\xba", 4) != 0)
        return NULL;
    uint64_t size;
    memcpy(&size, fatbin + 8, sizeof size);
    return memmem(fatbin + 16, size, ELFMAG, SELFMAG);
}

void ct_cuda_save_variables(const ct_module_ *module)
{
    unit *found = units;
    while (found && found->module != module)
        found = found->next;
    if (!found) {
        found = ct_reallocate(NULL, sizeof *found);
        *found = (unit){.next = units, .module = module};
        units = found;
        const char *elf = first_elf(module->image);
        if (elf)
            save_variables_of(found, elf);
    }
    found->was_launched = true;
}

bool ct_cuda_restore_variables(void)
{
    for (unit *each = units; each; each = each->next) {
        for (const variable *saved = each->variables; each->was_launched && saved;
             saved = saved->next)
            if (cudaMemcpy(saved->device, saved->initial, saved->size, cudaMemcpyHostToDevice))
                return false;
        each->was_launched = false;
    }
    return true;
}
