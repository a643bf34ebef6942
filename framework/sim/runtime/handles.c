#include "sim/runtime/handles.h"

#include "sim/runtime/call.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    const void *handle;
    void *object;
} entry;

static int compare(const void *left, const void *right)
{
    const uintptr_t first = (uintptr_t)((const entry *)left)->handle;
    const uintptr_t second = (uintptr_t)((const entry *)right)->handle;
    return (first > second) - (first < second);
}

static entry *find(const ct_runtime_handles *handles, const void *handle)
{
    entry **found = tfind(&(entry){.handle = handle}, &handles->tree, compare);
    return found ? *found : NULL;
}

void ct_runtime_add_handle(ct_runtime_handles *handles, const void *handle, void *object)
{
    entry *added = ct_runtime_new(sizeof *added);
    *added = (entry){handle, object};
    entry **kept = tsearch(added, &handles->tree, compare);
    if (!kept || *kept != added)
        free(added);
}

void ct_runtime_remove_handle(ct_runtime_handles *handles, const void *handle)
{
    entry *found = find(handles, handle);
    if (found)
        tdelete(found, &handles->tree, compare);
    free(found);
}

void *ct_runtime_object_of(const ct_runtime_handles *handles, const void *handle)
{
    const entry *found = find(handles, handle);
    return found ? found->object : NULL;
}

void *ct_runtime_any_object(const ct_runtime_handles *handles)
{
    return handles->tree ? (*(entry **)handles->tree)->object : NULL;
}
