/* The .loc directives, which say where in the source each instruction came from. */
#include "sim/decoder/decoder.h"

typedef struct {
    uint32_t file, line, column;
} position;

static position take_position(ct_sim_lexer *lexer)
{
    position taken;
    taken.file = ct_sim_take_count(lexer, UINT16_MAX);
    taken.line = ct_sim_take_count(lexer, INT32_MAX);
    taken.column = ct_sim_take_count(lexer, UINT32_MAX);
    return taken;
}

static uint64_t key_of(position at)
{
    return (uint64_t)at.file << 48 | (uint64_t)(at.column & UINT16_MAX) << 32 | at.line;
}

static const void *pointer_in(const ct_sim_table *table, ct_sim_key key)
{
    return (const void *)(uintptr_t)ct_sim_table_get(table, key);
}

const char *ct_sim_file_of(const ct_sim_decoder *decoder, uint32_t number)
{
    return pointer_in(&decoder->module->files, (ct_sim_key){.first = number});
}

/* One place for each position and caller. The newest at a position leads to the others. */
static const ct_sim_place *keep(ct_sim_decoder *decoder, position at, ct_sim_place place)
{
    const ct_sim_key key = {.first = key_of(at),
                            .second = (uintptr_t)place.caller | place.caller_may_be_twin};
    const ct_sim_place *known = pointer_in(&decoder->places, key);
    if (known)
        return known;
    const ct_sim_key latest = {.first = key_of(at)};
    place.file = ct_sim_file_of(decoder, at.file);
    place.line = (int)at.line;
    place.twin = pointer_in(&decoder->latest_places, latest);
    known = ct_sim_keep_place(place);
    *ct_sim_table_at(&decoder->places, key) = (uintptr_t)known;
    *ct_sim_table_at(&decoder->latest_places, latest) = (uintptr_t)known;
    return known;
}

static void find_caller(ct_sim_decoder *decoder, position call, ct_sim_place *place)
{
    const ct_sim_place *latest =
        pointer_in(&decoder->latest_places, (ct_sim_key){.first = key_of(call)});
    /* nvcc announces the call itself just before the first code that it inlined for it. */
    for (const ct_sim_place *twin = latest; twin && decoder->place_is_new; twin = twin->twin) {
        if (twin == decoder->place) {
            place->caller = twin;
            return;
        }
    }
    place->caller = latest ? latest : keep(decoder, call, (ct_sim_place){.function = ""});
    place->caller_may_be_twin = place->caller->twin != NULL;
}

void ct_sim_take_place(ct_sim_decoder *decoder)
{
    ct_sim_lexer *lexer = &decoder->lexer;
    const position at = take_position(lexer);
    const ct_sim_routine *routine = &decoder->kernel->routines.items[decoder->routine];
    ct_sim_place place = {.function = routine->name, .caller = routine->call};
    if (ct_sim_accept(lexer, ",")) {
        ct_sim_expect(lexer, "function_name");
        const ct_sim_key label = {.word = ct_sim_take(lexer)};
        const char *name = pointer_in(&decoder->module->labelled_names, label);
        place.function = name ? name : "";
        if (ct_sim_is(lexer->word, "+"))
            ct_sim_take_number(lexer);
        ct_sim_expect(lexer, ",");
        ct_sim_expect(lexer, "inlined_at");
        find_caller(decoder, take_position(lexer), &place);
    }
    if (at.line) {
        decoder->place = keep(decoder, at, place);
    } else if (decoder->place && !decoder->place->is_near) {
        place = *decoder->place;
        place.is_near = true;
        decoder->place = ct_sim_keep_place(place);
    }
    decoder->place_is_new = true;
}

const ct_sim_place *ct_sim_current_place(ct_sim_decoder *decoder)
{
    if (decoder->place)
        return decoder->place;
    return ct_sim_keep_place(
        (ct_sim_place){.line = decoder->lexer.line,
                       .function = decoder->kernel->routines.items[decoder->routine].name});
}
