/* From a launch's buffers and values to the addresses that a backend takes. */
#include "buffers/value.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/type.h"
#include "launch/launch.h"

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

static void admit(ct_launch_state *launch, const ct_argument_ *argument)
{
    if (argument->kind == CT_ARGUMENT_VALUE_) {
        const ct_value *value = argument->object;
        require_type(launch, argument, value->type);
        ct_value_required(*value);
    }
    if (!is_buffer(argument) || !argument->object)
        return;
    ct_storage *storage = ct_storage_of(argument->object);
    if (storage->role != CT_ROLE_SCRATCH)
        require_type(launch, argument, storage->buffer.type);

    ct_audit *audit = launch->audits;
    while (audit < launch->audits + launch->audit_count && audit->storage != storage)
        ++audit;
    if (audit == launch->audits + launch->audit_count)
        launch->audits[launch->audit_count++] =
            (ct_audit){.name = argument->name, .storage = storage};
    audit->may_change |= argument->kind == CT_ARGUMENT_OUT_ && storage->role != CT_ROLE_INPUT;
}

void ct_launch_admit(ct_launch_state *launch)
{
    launch->audit_count = 0;
    for (size_t index = 0; index < launch->argument_count; ++index)
        admit(launch, &launch->arguments[index]);
}

static void list_buffers(ct_launch_state *launch)
{
    ct_launch_buffer *buffers =
        ct_own_memory(launch->audit_count * sizeof *buffers, _Alignof(ct_launch_buffer));
    for (size_t index = 0; index < launch->audit_count; ++index) {
        const ct_audit *audit = &launch->audits[index];
        const ct_storage *storage = audit->storage;
        buffers[index] = (ct_launch_buffer){audit->name, storage->device, storage->bytes,
                                            storage->buffer.type->size, !audit->may_change};
    }
    launch->request.buffers = buffers;
    launch->request.buffer_count = launch->audit_count;
}

void ct_launch_place(ct_launch_state *launch)
{
    for (size_t index = 0; index < launch->audit_count; ++index)
        ct_storage_on_device(launch->audits[index].storage);
    list_buffers(launch);

    const size_t count = launch->argument_count;
    void **addresses = ct_own_memory(2 * count * sizeof(void *), _Alignof(void *));
    void **pointers = addresses + count;
    for (size_t index = 0; index < count; ++index) {
        const ct_argument_ *argument = &launch->arguments[index];
        addresses[index] = argument->object;
        if (argument->kind == CT_ARGUMENT_VALUE_) {
            addresses[index] = ((const ct_value *)argument->object)->bytes;
        } else if (is_buffer(argument)) {
            pointers[index] = argument->object ? ct_storage_of(argument->object)->device : NULL;
            addresses[index] = &pointers[index];
        }
    }
    launch->request.arguments = addresses;
}
