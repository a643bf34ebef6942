#include "sim/table.h"

#include "support/hash.h"

#include <stdio.h>

typedef struct ct_sim_table_entry {
    ct_sim_key key;
    /* 0 in an empty entry. */
    uint64_t hash;
    uint64_t value;
} entry;

static uint64_t hash_of(ct_sim_key key)
{
    uint64_t hash = ct_hash(key.first, key.second);
    for (size_t at = 0; at < key.word.length; at += sizeof hash) {
        uint64_t part = 0;
        const size_t left = key.word.length - at;
        if (left >= sizeof part)
            memcpy(&part, key.word.text + at, sizeof part);
        else
            for (size_t byte = 0; byte < left; ++byte)
                part = part << 8 | (uint8_t)key.word.text[at + byte];
        hash = ct_hash(hash, part);
    }
    return hash | UINT64_C(1) << 63;
}

static bool is_same(const ct_sim_key *a, const ct_sim_key *b)
{
    return a->first == b->first && a->second == b->second && a->word.length == b->word.length &&
           (!a->word.length || memcmp(a->word.text, b->word.text, a->word.length) == 0);
}

static entry *place_of(const ct_sim_table *table, const ct_sim_key *key, uint64_t hash)
{
    for (size_t at = hash;; ++at) {
        entry *place = &table->entries[at & (table->capacity - 1)];
        if (!place->hash || (place->hash == hash && is_same(&place->key, key)))
            return place;
    }
}

static void grow(ct_sim_table *table)
{
    const ct_sim_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 64;
    table->entries = ct_sim_zeros(table->capacity * sizeof(entry));
    for (size_t index = 0; index < old.capacity; ++index)
        if (old.entries[index].hash)
            *place_of(table, &old.entries[index].key, old.entries[index].hash) = old.entries[index];
    free(old.entries);
}

uint64_t *ct_sim_table_at(ct_sim_table *table, ct_sim_key key)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    const uint64_t hash = hash_of(key);
    entry *place = place_of(table, &key, hash);
    if (!place->hash) {
        *place = (entry){key, hash, 0};
        table->count += 1;
    }
    return &place->value;
}

uint64_t ct_sim_table_get(const ct_sim_table *table, ct_sim_key key)
{
    return table->count ? place_of(table, &key, hash_of(key))->value : 0;
}

void ct_sim_table_free(ct_sim_table *table)
{
    free(table->entries);
    *table = (ct_sim_table){0};
}

void *ct_sim_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count == *capacity) {
        *capacity = 2 * count + 16;
        items = ct_reallocate(items, *capacity * size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

typedef struct ct_sim_arena_chunk {
    struct ct_sim_arena_chunk *older;
    uint64_t words[];
} chunk;

void *ct_sim_arena_keep(ct_sim_arena *arena, const void *bytes, size_t count)
{
    enum { CHUNK_WORDS = 4096 };
    const size_t words = (count + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!arena->newest || arena->used + words > arena->capacity) {
        const size_t capacity = words > CHUNK_WORDS ? words : CHUNK_WORDS;
        chunk *fresh = ct_reallocate(NULL, sizeof *fresh + capacity * sizeof(uint64_t));
        fresh->older = arena->newest;
        *arena = (ct_sim_arena){fresh, 0, capacity};
    }
    void *copy = arena->newest->words + arena->used;
    arena->used += words;
    return count ? memcpy(copy, bytes, count) : copy;
}

void ct_sim_arena_free(ct_sim_arena *arena)
{
    for (chunk *each = arena->newest, *older; each; each = older) {
        older = each->older;
        free(each);
    }
    *arena = (ct_sim_arena){0};
}

void *ct_sim_zeros(size_t bytes)
{
    void *memory = NULL;
    if (posix_memalign(&memory, 64, bytes ? bytes : 1) != 0) {
        fprintf(stderr, "cuterion: out of memory for %zu bytes\n", bytes);
        abort();
    }
    return memset(memory, 0, bytes);
}
