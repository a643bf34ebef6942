#include "checks/dump.h"

#include "cases/current.h"
#include "cases/ownership.h"
#include "checks/npy.h"
#include "support/hash.h"
#include "support/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define LARGEST_ARRAY ((size_t)1 << 30)

/* Leaves room for a hash within the 255 bytes of a file name. */
enum { LONGEST_FOLDER = 200 };

typedef struct input {
    char name[128];
    ct_buffer shape;
    /* NULL if the array is too large to save. */
    void *data;
    struct input *earlier;
} input;

static input *latest;

static void forget(void *object)
{
    input *self = object;
    latest = self->earlier;
    free(self->data);
    free(self);
}

static bool is_enabled(void)
{
    return ct_run_settings.dump_directory[0] != '\0';
}

static bool is_all_poison(const ct_storage *storage, const uint8_t *data)
{
    for (size_t at = 0; at < storage->bytes; ++at)
        if (data[at] != storage->whole->poison)
            return false;
    return storage->whole->began_as_poison;
}

void ct_dump_remember(const char *kernel, const char *parameter, ct_storage *storage)
{
    if (!is_enabled() || storage->role == CT_ROLE_SCRATCH)
        return;
    input *self = ct_reallocate(NULL, sizeof *self);
    *self = (input){.shape = storage->buffer, .earlier = latest};
    snprintf(self->name, sizeof self->name, "input.%s.%s", kernel, parameter);
    latest = self;
    ct_own(self, forget);
    if (storage->bytes > LARGEST_ARRAY)
        return;
    self->data = ct_reallocate(NULL, storage->bytes);
    ct_storage_peek(storage, 0, storage->bytes, self->data);
    if (is_all_poison(storage, self->data))
        ct_ownership_release(ct_ownership_mark() - 1);
}

/* A folder for the case and iteration, inside the one that the user named. */
static void name_folder(ct_text *path)
{
    ct_text name = {0};
    ct_text_printf(&name, "%s", ct_current.name);
    const ct_iteration *iteration = &ct_current.position->iteration;
    ct_text_printf(&name, "%s%s%s", iteration->section[0] ? "," : "", iteration->section,
                   iteration->count ? "," : "");
    ct_describe_iteration(&name, iteration, ",");
    for (char *slash = strchr(name.data, '/'); slash; slash = strchr(slash, '/'))
        *slash = '.';
    ct_text_printf(path, "%s/%.*s", ct_run_settings.dump_directory, LONGEST_FOLDER, name.data);
    if (name.length > LONGEST_FOLDER)
        ct_text_printf(path, ".%016" PRIx64, ct_hash_string(0, name.data));
    ct_text_free(&name);
}

static bool make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static void save(const char *folder, const char *name, const ct_buffer *shape, const void *data,
                 ct_text *message)
{
    ct_text path = {0};
    ct_text_printf(&path, "%s/%s.npy", folder, name);
    if (!data)
        ct_text_printf(message, "\n  %s is over 1 GiB, and was left out", name);
    else if (!ct_npy_write(path.data, shape, data))
        ct_text_printf(message, "\n  cannot write %s: %s", path.data, strerror(errno));
    ct_text_free(&path);
}

static void save_storage(const char *folder, const char *name, ct_storage *storage,
                         ct_text *message)
{
    if (storage)
        save(folder, name, &storage->buffer,
             storage->bytes > LARGEST_ARRAY ? NULL : ct_storage_on_host(storage), message);
}

static bool is_superseded(const input *candidate)
{
    for (const input *later = latest; later != candidate; later = later->earlier)
        if (strcmp(later->name, candidate->name) == 0)
            return true;
    return false;
}

void ct_dump(ct_storage *actual, ct_storage *expected, ct_text *message)
{
    if (!is_enabled())
        return;
    ct_text folder = {0};
    name_folder(&folder);
    if (make_folders(folder.data)) {
        ct_text_printf(message, "\narrays saved in %s", folder.data);
        save_storage(folder.data, "actual", actual, message);
        save_storage(folder.data, "expected", expected, message);
        for (const input *each = latest; each; each = each->earlier)
            if (!is_superseded(each))
                save(folder.data, each->name, &each->shape, each->data, message);
    } else {
        ct_text_printf(message, "\ncannot create %s: %s", folder.data, strerror(errno));
    }
    ct_text_free(&folder);
}
