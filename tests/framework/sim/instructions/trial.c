#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const ct_sim_element *element_named(const char *name)
{
    return ct_sim_find_element(name, strlen(name));
}

/* SplitMix64. */
uint64_t draw(trial *it)
{
    uint64_t bits = it->random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void draw_inputs(trial *it)
{
    for (int i = 0; i < thread_count(it) * it->input_count; i++)
        it->inputs[i] = draw(it);
}

void visit_trials(trial_visitor *visit, void *context)
{
    visit_computing_trials(visit, context);
    visit_memory_trials(visit, context);
    visit_thread_trials(visit, context);
    visit_layout_trials(visit, context);
}

trial begin_trial(int blocks, int threads, int input_count, const char *name, ...)
{
    trial it = {.blocks = blocks, .threads = threads, .input_count = input_count};
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(it.name, sizeof it.name, name, arguments);
    va_end(arguments);
    for (const char *letter = it.name; *letter; letter++)
        it.random_state = draw(&it) + (uint8_t)*letter;
    size_t bytes = (size_t)(thread_count(&it) * input_count) * sizeof *it.inputs;
    it.inputs = memset(ct_reallocate(NULL, bytes), 0, bytes);
    return it;
}

void emit(trial *it, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&it->ptx, format, arguments);
    va_end(arguments);
    ct_text_append(&it->ptx, "\n", 1);
}

void emit_register(trial *it, const char *name, int bits)
{
    if (bits == 1)
        emit(it, ".reg .pred %s;", name);
    else
        emit(it, ".reg .b%d %s;", bits, name);
}

void emit_input(trial *it, const char *name, int bits, int slot)
{
    emit_register(it, name, bits);
    if (bits == 1)
        emit(it, "ld.global.b32 %%word, [%%in+%d]; setp.ne.b32 %s, %%word, 0;", 8 * slot, name);
    else if (bits == 128)
        emit(it,
             "ld.global.b64 %%low, [%%in+%d]; ld.global.b64 %%high, [%%in+%d];"
             "mov.b128 %s, {%%low, %%high};",
             8 * slot, 8 * slot + 8, name);
    else
        emit(it, "ld.global.b%d %s, [%%in+%d];", bits, name, 8 * slot);
}

void emit_output(trial *it, const char *name, int bits)
{
    if (bits == 1) {
        emit(it, "selp.b32 %%word, 1, 0, %s;", name);
        emit_output(it, "%word", 32);
    } else if (bits == 128) {
        emit(it, "mov.b128 {%%low, %%high}, %s;", name);
        emit_output(it, "%low", 64);
        emit_output(it, "%high", 64);
    } else {
        emit(it, "st.global.b%d [%%out+%d], %s;", bits, 8 * it->output_count++, name);
    }
}

void finish_trial(trial *it, trial_visitor *visit, void *context)
{
    ct_text body = it->ptx;
    it->ptx = (ct_text){0};
    emit(it,
         ".version 8.8\n.target sm_90\n.address_size 64\n%s"
         ".visible .entry trial(.param .u64 inputs, .param .u64 outputs)\n{\n"
         ".reg .b64 %%in, %%out, %%low, %%high;\n.reg .b32 %%thread, %%index, %%word;\n"
         "mov.u32 %%thread, %%tid.x; mov.u32 %%index, %%ctaid.x;\n"
         "mad.lo.u32 %%index, %%index, %d, %%thread;\n"
         "ld.param.u64 %%in, [inputs]; cvta.to.global.u64 %%in, %%in;\n"
         "mad.wide.u32 %%in, %%index, %d, %%in;\n"
         "ld.param.u64 %%out, [outputs]; cvta.to.global.u64 %%out, %%out;\n"
         "mad.wide.u32 %%out, %%index, %d, %%out;\n"
         "%sret;\n}",
         ct_text_string(&it->declarations), it->threads, 8 * it->input_count, 8 * it->output_count,
         ct_text_string(&body));
    visit(it, context);
    ct_text_free(&body);
    ct_text_free(&it->declarations);
    ct_text_free(&it->ptx);
    free(it->inputs);
}

uint32_t digest_of(const trial *it, const uint64_t *outputs)
{
    trial mixer = {0};
    for (size_t i = 0; i < output_words(it); i++)
        mixer.random_state = draw(&mixer) + outputs[i];
    return (uint32_t)draw(&mixer);
}
