#include "sim/ptx/places.h"

typedef struct {
    uint32_t file, line, column;
} position;

static position take_position(ct_sim_lexer *lexer)
{
    position taken;
    taken.file = ct_sim_take_count(lexer, UINT16_MAX);
    taken.line = ct_sim_take_count(lexer, INT32_MAX);
    taken.column = ct_sim_take_count(lexer, INT32_MAX);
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

/* One place for each position and caller. The newest at a position leads to the others. */
static const ct_sim_place *keep(ct_sim_places *places, position at, ct_sim_place place)
{
    const ct_sim_key key = {.first = key_of(at),
                            .second = (uintptr_t)place.caller | place.caller_may_be_twin};
    const ct_sim_place *known = pointer_in(&places->known, key);
    if (known)
        return known;
    const ct_sim_key latest = {.first = key_of(at)};
    place.file = pointer_in(&places->module->files, (ct_sim_key){.first = at.file});
    place.line = (int)at.line;
    place.column = (int)at.column;
    place.twin = pointer_in(&places->latest, latest);
    known = ct_sim_keep_place(place);
    *ct_sim_table_at(&places->known, key) = (uintptr_t)known;
    *ct_sim_table_at(&places->latest, latest) = (uintptr_t)known;
    return known;
}

static void find_caller(ct_sim_places *places, position call, ct_sim_place *place)
{
    const ct_sim_place *latest = pointer_in(&places->latest, (ct_sim_key){.first = key_of(call)});
    /* nvcc announces the call itself just before the first code that it inlined for it. */
    for (const ct_sim_place *twin = latest; twin && places->is_new; twin = twin->twin) {
        if (twin == places->place) {
            place->caller = twin;
            return;
        }
    }
    place->caller = latest ? latest : keep(places, call, (ct_sim_place){.function = ""});
    place->caller_may_be_twin = place->caller->twin != NULL;
}

void ct_sim_take_place(ct_sim_places *places, ct_sim_lexer *lexer)
{
    const position at = take_position(lexer);
    ct_sim_place place = {.function = places->function};
    if (ct_sim_accept(lexer, ",")) {
        ct_sim_expect(lexer, "function_name");
        const ct_sim_key label = {.word = ct_sim_take(lexer)};
        const char *name = pointer_in(&places->module->labelled_names, label);
        place.function = name ? name : "";
        if (ct_sim_is(lexer->word, "+"))
            ct_sim_take_number(lexer);
        ct_sim_expect(lexer, ",");
        ct_sim_expect(lexer, "inlined_at");
        find_caller(places, take_position(lexer), &place);
    }
    if (at.line) {
        places->place = keep(places, at, place);
    } else if (places->place && !places->place->is_near) {
        place = *places->place;
        place.is_near = true;
        places->place = ct_sim_keep_place(place);
    }
    places->is_new = true;
}

const ct_sim_place *ct_sim_next_place(ct_sim_places *places, int ptx_line)
{
    places->is_new = false;
    if (places->place)
        return places->place;
    return ct_sim_keep_place((ct_sim_place){.line = ptx_line, .function = places->function});
}

void ct_sim_free_places(ct_sim_places *places)
{
    ct_sim_table_free(&places->known);
    ct_sim_table_free(&places->latest);
}
