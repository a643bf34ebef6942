/* The runtime's live objects, so that a handle which is stale or made up is an error and no crash.
 *
 * Each kind of object has a function such as ct_runtime_event_of, which gives NULL for such a
 * handle. A front passes that on, and the function that returns a status refuses it. */
#ifndef CT_SIM_RUNTIME_HANDLES_H
#define CT_SIM_RUNTIME_HANDLES_H

/* Starts as {0}. */
typedef struct {
    void *tree;
} ct_runtime_handles;

/* Keeps the first object that a handle was given. */
void ct_runtime_add_handle(ct_runtime_handles *handles, const void *handle, void *object);
void ct_runtime_remove_handle(ct_runtime_handles *handles, const void *handle);

/* Each gives NULL if there is none. */
void *ct_runtime_object_of(const ct_runtime_handles *handles, const void *handle);
void *ct_runtime_any_object(const ct_runtime_handles *handles);

#endif
