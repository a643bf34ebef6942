/* The functions that a GPU's driver provides: printf, assert, malloc and free. */
#include "sim/machine/state.h"

#include <stdio.h>

enum { MOST_ARGUMENTS = 5, LONGEST_STRING = 1 << 20, WIDEST_FIELD = 1 << 16 };

/* One thread's call. */
typedef struct {
    ct_sim_warp *warp;
    ct_sim_step step;
    unsigned thread;
    uint64_t arguments[MOST_ARGUMENTS], result;
} request;

static bool read_byte(request *call, uint64_t address, char *byte)
{
    return ct_sim_peek(call->warp, call->thread, address, byte) ||
           ct_sim_stop(call->warp, &call->step, CT_SIM_ILLEGAL_ADDRESS,
                       "printf or assert reads outside the device's memory");
}

static bool read_string(request *call, uint64_t address, ct_text *text)
{
    for (char byte = 0; text->length < LONGEST_STRING; ct_text_append(text, &byte, 1)) {
        if (!read_byte(call, address++, &byte))
            return false;
        if (!byte)
            break;
    }
    return true;
}

/* printf's values lie one after another, each aligned to its size. */
static uint64_t take_value(request *call, uint64_t size)
{
    uint64_t value = 0, *next = &call->arguments[1];
    *next = (*next + size - 1) & -size;
    for (uint64_t index = 0; index < size; ++index)
        read_byte(call, (*next)++, (char *)&value + index);
    call->result += 1;
    return value;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void print_value(request *call, ct_text *output, ct_text *form, const char *size, char kind)
{
    const bool is_long = strchr("lzjt", *size) != NULL;
    if (kind == 's') {
        const uint64_t address = take_value(call, 8);
        ct_text text = {0};
        ct_text_printf(form, "s");
        if (!address || read_string(call, address, &text))
            ct_text_printf(output, form->data, address ? ct_text_string(&text) : "(null)");
        ct_text_free(&text);
    } else if (kind == 'p') {
        ct_text_printf(form, "p");
        ct_text_printf(output, form->data, (void *)(uintptr_t)take_value(call, 8));
    } else if (strchr("aAeEfFgG", kind)) {
        const uint64_t bits = take_value(call, 8);
        double value;
        memcpy(&value, &bits, sizeof value);
        ct_text_printf(form, "%c", kind);
        ct_text_printf(output, form->data, value);
    } else if (is_long && kind != 'c') {
        ct_text_printf(form, "ll%c", kind);
        ct_text_printf(output, form->data, (long long)take_value(call, 8));
    } else {
        ct_text_printf(form, "%.*s%c", kind == 'c' ? 0 : (int)strspn(size, "h"), size, kind);
        ct_text_printf(output, form->data, (int)take_value(call, 4));
    }
}

static const char *take_width(request *call, ct_text *form, const char *at)
{
    char *end = (char *)at + 1;
    const long width = *at == '*' ? (int)take_value(call, 4) : strtol(at, &end, 10);
    if (end != at && labs(width) < WIDEST_FIELD)
        ct_text_printf(form, "%ld", width);
    return end;
}

/* Prints the conversion that starts at a percent sign, and gives its end. */
static const char *convert(request *call, ct_text *output, const char *start)
{
    ct_text form = {0};
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    ct_text_append(&form, start, (size_t)(at - start));
    at = take_width(call, &form, at);
    if (*at == '.') {
        ct_text_printf(&form, ".");
        at = take_width(call, &form, at + 1);
    }
    const char *kind = at + strspn(at, "hlzjt");
    if (*kind && strchr("spaAeEfFgGcdiouxX", *kind))
        print_value(call, output, &form, at, *kind);
    else
        ct_text_append(output, start, *kind == '%' ? 1 : (size_t)(kind - start) + (*kind != 0));
    ct_text_free(&form);
    return kind + (*kind != 0);
}

static void print(request *call)
{
    ct_text format = {0}, output = {0};
    if (!call->arguments[0])
        call->result = UINT64_MAX;
    else
        read_string(call, call->arguments[0], &format);
    for (const char *at = ct_text_string(&format); *at;) {
        const size_t length = strcspn(at, "%");
        ct_text_append(&output, at, length);
        at = length ? at + length : convert(call, &output, at);
    }
    fwrite(ct_text_string(&output), 1, output.length, stdout);
    ct_text_free(&format);
    ct_text_free(&output);
}

static void fail_assertion(request *call)
{
    ct_text condition = {0};
    if (read_string(call, call->arguments[0], &condition))
        ct_sim_stop(call->warp, &call->step, CT_SIM_ASSERTION, "Assertion `%s` failed",
                    ct_text_string(&condition));
    ct_text_free(&condition);
}

static void allocate(request *call)
{
    ct_sim_machine *machine = call->warp->machine;
    const ct_sim_surroundings *gpu = machine->grid.launch->surroundings;
    const ct_sim_allocation *allocation =
        ct_sim_allocate_on_heap(call->arguments[0], gpu ? gpu->heap_bytes : SIZE_MAX);
    if (!allocation)
        machine->refused_malloc = call->step.instruction->site.place;
    call->result = allocation ? allocation->address : 0;
}

static void release(request *call)
{
    ct_sim_allocation *allocation = ct_sim_allocation_at(call->arguments[0]);
    if (allocation && allocation->is_on_heap && allocation->address == call->arguments[0]) {
        ct_sim_free(allocation);
        ct_sim_clear_access_caches(call->warp->machine);
    } else if (call->arguments[0]) {
        ct_sim_stop(
            call->warp, &call->step, CT_SIM_ILLEGAL_ADDRESS,
            allocation && !allocation->is_on_heap
                ? "free is given memory that the host allocated, and that only the host can free"
                : "free is given a pointer that is not allocated");
    }
}

static void run_for_thread(request *call, void (*run)(request *), uint32_t frame)
{
    const ct_sim_kernel *kernel = call->warp->machine->kernel;
    const ct_sim_call *shape = &kernel->calls.items[call->step.instruction->detail];
    const ct_sim_span *spans = &kernel->spans.items[shape->first_argument];
    const uint32_t first_row = call->warp->registers.first_stack_row + frame / 4;
    const ct_sim_row *rows = &call->warp->registers.file[first_row];
    for (uint32_t index = 0;
         index < MOST_ARGUMENTS && index + shape->has_result < shape->argument_count; ++index) {
        const ct_sim_span *span = &spans[index + shape->has_result];
        for (uint32_t word = 0; word < 2 && 4 * word < span->bytes; ++word)
            call->arguments[index] |= (uint64_t)rows[span->offset / 4 + word].of[call->thread]
                                      << 32 * word;
    }
    run(call);
    for (uint32_t word = 0; shape->has_result && word < 2 && 4 * word < spans->bytes; ++word)
        ct_sim_put(call->warp, &call->step, first_row + spans->offset / 4 + word,
                   (uint32_t)(call->result >> 32 * word));
}

bool ct_sim_call_builtin(ct_sim_warp *warp, const ct_sim_step *step, const ct_sim_routine *routine,
                         uint32_t frame)
{
    static const struct {
        const char *name;
        void (*run)(request *call);
    } builtins[] = {{"vprintf", print},
                    {"__assertfail", fail_assertion},
                    {"malloc", allocate},
                    {"__cuda_syscall_aligned_malloc", allocate},
                    {"free", release}};
    if (warp->machine->is_speculative || warp->machine->setup.is_rehearsal)
        return ct_sim_abandon(warp->machine);
    for (size_t index = 0; index < sizeof builtins / sizeof *builtins; ++index) {
        if (!ct_sim_is(routine->function->name, builtins[index].name))
            continue;
        for (uint32_t rest = step->threads; rest && !warp->machine->problem->status;) {
            const unsigned thread = ct_sim_next_thread(&rest);
            request call = {
                warp, ct_sim_step_of(warp, step->instruction, 1U << thread), thread, {0}, 0};
            run_for_thread(&call, builtins[index].run, frame);
        }
        return !warp->machine->problem->status;
    }
    return ct_sim_stop(warp, step, CT_SIM_LACKS,
                       "the simulator lacks calls to %s, which the module does not define",
                       routine->name);
}
