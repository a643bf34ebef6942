/* From a launch's buffers and values to the addresses that a backend takes. */
#include "buffers/value.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/type.h"
#include "launch/launch.h"

#include <cuterion/shape.h>
#include <stdio.h>

static bool is_buffer(const ct_argument_ *argument)
{
    return argument->kind == CT_ARGUMENT_IN_ || argument->kind == CT_ARGUMENT_OUT_;
}

static void require_type(const ct_launch_state *launch, const ct_argument_ *argument,
                         const ct_type *given)
{
    if (argument->type && (!given || !ct_type_same(argument->type, given)))
        ct_misuse_at(launch->site, "`%s` of %s is %s in this case, and was given %s",
                     argument->name, launch->name, argument->type->name,
                     given ? given->name : "no value");
}

static void audit(ct_launch_state *launch, const char *name, const ct_storage *storage,
                  bool is_output)
{
    ct_audit *own = launch->audits;
    while (own < launch->audits + launch->audit_count && own->storage != storage->whole)
        ++own;
    if (own == launch->audits + launch->audit_count)
        launch->audits[launch->audit_count++] = (ct_audit){.name = name, .storage = storage->whole};
    ct_audit_give(own, storage, is_output && storage->role != CT_ROLE_INPUT);
}

/* NULL unless the buffer is from ct_pointers. */
static ct_buffer *const *pointees_of(const ct_storage *storage)
{
    const ct_storage *whole = storage->whole;
    return whole->pointees ? whole->pointees + storage->offset / sizeof(void *) : NULL;
}

static void admit_pointers(ct_launch_state *launch, const ct_argument_ *argument,
                           const ct_storage *storage)
{
    audit(launch, argument->name, storage, false);
    for (size_t index = 0; index < storage->buffer.count; ++index) {
        ct_buffer *pointee = pointees_of(storage)[index];
        if (!pointee)
            continue;
        const ct_storage *target = ct_storage_of(pointee);
        if (target->role != CT_ROLE_SCRATCH)
            require_type(launch, argument, pointee->type);
        const size_t size = strlen(argument->name) + sizeof "[18446744073709551615]";
        char *name = ct_own_memory(size, 1);
        snprintf(name, size, "%s[%zu]", argument->name, index);
        audit(launch, name, target, argument->kind == CT_ARGUMENT_OUT_);
    }
}

static void admit(ct_launch_state *launch, const ct_argument_ *argument)
{
    if (argument->kind == CT_ARGUMENT_VALUE_) {
        const ct_value *value = argument->object;
        require_type(launch, argument, value->type);
        ct_value_required(*value);
    }
    if (argument->kind == CT_ARGUMENT_MAP_)
        audit(launch, argument->name, ct_storage_of(((ct_tensor_map *)argument->object)->buffer),
              true);
    if (!is_buffer(argument) || !argument->object)
        return;
    const ct_storage *storage = ct_storage_of(argument->object);
    if (pointees_of(storage) && (argument->depth || !argument->type)) {
        admit_pointers(launch, argument, storage);
        return;
    }
    if (argument->depth && argument->type && storage->role == CT_ROLE_INPUT)
        ct_misuse_at(launch->site, "`%s` of %s is an array of pointers: make it with ct_pointers",
                     argument->name, launch->name);
    if (storage->role != CT_ROLE_SCRATCH && !argument->depth)
        require_type(launch, argument, storage->buffer.type);
    audit(launch, argument->name, storage, argument->kind == CT_ARGUMENT_OUT_);
}

void ct_launch_admit(ct_launch_state *launch)
{
    size_t most = launch->argument_count;
    for (const ct_argument_ *each = launch->arguments;
         each < launch->arguments + launch->argument_count; ++each)
        if (is_buffer(each) && each->object && pointees_of(ct_storage_of(each->object)))
            most += ct_storage_of(each->object)->buffer.count;
    launch->audits = ct_own_memory(most * sizeof *launch->audits, _Alignof(ct_audit));
    launch->audit_count = 0;
    for (size_t index = 0; index < launch->argument_count; ++index)
        admit(launch, &launch->arguments[index]);
}

static void fill_in_pointers(ct_storage *storage)
{
    void **addresses = ct_write(&storage->buffer);
    for (size_t index = 0; index < storage->buffer.count; ++index) {
        ct_buffer *pointee = storage->pointees[index];
        addresses[index] = pointee ? ct_storage_on_device(ct_storage_of(pointee)) : NULL;
    }
}

static void list_buffers(ct_launch_state *launch)
{
    ct_launch_buffer *buffers =
        ct_own_memory(launch->audit_count * sizeof *buffers, _Alignof(ct_launch_buffer));
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_audit *audit = &launch->audits[index];
        const ct_storage *storage = audit->storage;
        /* In a transposed buffer, a slice's first element need not lie first. */
        char *begin = storage->is_scattered ? storage->device
                                            : ct_storage_address(storage, audit->first_given);
        const char *end = ct_storage_address(storage, storage->is_scattered ? storage->buffer.count
                                                                            : audit->end_given);
        buffers[index] = (ct_launch_buffer){audit->name, begin, (size_t)(end - begin),
                                            storage->buffer.type, !audit->may_change};
    }
    launch->request.buffers = buffers;
    launch->request.buffer_count = launch->audit_count;
}

void ct_launch_place(ct_launch_state *launch)
{
    for (size_t index = 0; index < launch->audit_count; ++index)
        if (launch->audits[index].may_change)
            ct_storage_start_as_nan(launch->audits[index].storage);
    for (size_t index = 0; index < launch->audit_count; ++index) {
        ct_storage *storage = launch->audits[index].storage;
        if (storage->pointees)
            fill_in_pointers(storage);
        ct_storage_on_device(storage);
    }
    list_buffers(launch);

    const size_t count = launch->argument_count;
    void **addresses = ct_own_memory(2 * count * sizeof(void *), _Alignof(void *));
    void **pointers = addresses + count;
    for (size_t index = 0; index < count; ++index) {
        const ct_argument_ *argument = &launch->arguments[index];
        addresses[index] = argument->object;
        if (argument->kind == CT_ARGUMENT_VALUE_) {
            addresses[index] = ((const ct_value *)argument->object)->bytes;
        } else if (argument->kind == CT_ARGUMENT_MAP_) {
            addresses[index] = ct_launch_encode_map(launch, argument);
        } else if (is_buffer(argument)) {
            pointers[index] =
                argument->object ? ct_storage_address(ct_storage_of(argument->object), 0) : NULL;
            addresses[index] = &pointers[index];
        }
    }
    launch->request.arguments = addresses;
}
