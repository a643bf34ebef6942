#include "sim/ptx/scopes.h"

#include <assert.h>

void ct_sim_open_scope(ct_sim_scopes *scopes)
{
    *CT_SIM_ADD(scopes->parents) = scopes->current;
    scopes->current = (uint32_t)scopes->parents.count;
}

void ct_sim_close_scope(ct_sim_scopes *scopes)
{
    assert(scopes->current);
    scopes->current = scopes->parents.items[scopes->current - 1];
}

void ct_sim_free_scopes(ct_sim_scopes *scopes)
{
    free(scopes->parents.items);
    free(scopes->symbols.items);
    ct_sim_table_free(&scopes->names);
    ct_sim_table_free(&scopes->labels);
}

void ct_sim_add_symbol(ct_sim_scopes *scopes, const ct_sim_variable *declared, ct_sim_symbol symbol)
{
    *CT_SIM_ADD(scopes->symbols) = symbol;
    const ct_sim_key key = {declared->name, scopes->current, declared->register_count != 0};
    *ct_sim_table_at(&scopes->names, key) = scopes->symbols.count;
}

const ct_sim_symbol *ct_sim_find_symbol(const ct_sim_scopes *scopes, ct_sim_word name,
                                        uint32_t *number)
{
    ct_sim_word stem = name;
    uint64_t digits = 0;
    for (uint64_t scale = 1; stem.length > 1 && scale < UINT32_MAX; scale *= 10, --stem.length) {
        const char last = stem.text[stem.length - 1];
        if (last < '0' || last > '9')
            break;
        digits += scale * (uint64_t)(last - '0');
    }
    for (uint32_t scope = scopes->current;; scope = scopes->parents.items[scope - 1]) {
        uint64_t found = ct_sim_table_get(&scopes->names, (ct_sim_key){stem, scope, true});
        *number = (uint32_t)digits;
        if (!found || stem.length == name.length ||
            digits >= scopes->symbols.items[found - 1].count) {
            found = ct_sim_table_get(&scopes->names, (ct_sim_key){name, scope, false});
            *number = 0;
        }
        if (found || !scope)
            return found ? &scopes->symbols.items[found - 1] : NULL;
    }
}

void ct_sim_add_label(ct_sim_scopes *scopes, ct_sim_word name, uint32_t target)
{
    *ct_sim_table_at(&scopes->labels, (ct_sim_key){name, scopes->current, 0}) = target + 1;
}

bool ct_sim_find_label(const ct_sim_scopes *scopes, uint32_t scope, ct_sim_word name,
                       uint32_t *target)
{
    for (;; scope = scopes->parents.items[scope - 1]) {
        const uint64_t found = ct_sim_table_get(&scopes->labels, (ct_sim_key){name, scope, 0});
        *target = (uint32_t)found - 1;
        if (found || !scope)
            return found != 0;
    }
}
