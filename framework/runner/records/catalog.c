#include "runner/records/catalog.h"

#include "cases/case.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

void ct_catalog_add(ct_catalog *catalog, ct_entry entry, const char *suite, const char *test,
                    const char *suffix)
{
    if (catalog->count == catalog->capacity) {
        catalog->capacity = 2 * catalog->capacity + 64;
        catalog->entries = ct_reallocate(catalog->entries, catalog->capacity * sizeof entry);
    }
    entry.name = ct_reallocate(NULL, strlen(suite) + strlen(test) + strlen(suffix) + 2);
    stpcpy(stpcpy(stpcpy(stpcpy(entry.name, suite), "/"), test), suffix);
    catalog->entries[catalog->count++] = entry;
}

static void add_test(ct_catalog *catalog, const ct_test_ *test)
{
    for (size_t i = 0; i < test->case_count; ++i) {
        const ct_case_ *combination = &test->cases[i];
        ct_entry entry = {.tags = test->tags,
                          .site = test->site,
                          .skip = combination->skip,
                          .known_failure = combination->known_failure,
                          .timeout = test->timeout,
                          .test = test,
                          .combination = combination};
        ct_catalog_add(catalog, entry, test->suite, test->name, combination->suffix);
    }
}

/* The place that holds a name, or the empty one where it would go. */
static const ct_entry **place_of(const ct_catalog *catalog, const char *name)
{
    size_t at = ct_hash_string(0, name) % catalog->table_size;
    while (catalog->table[at] && strcmp(catalog->table[at]->name, name) != 0)
        at = (at + 1) % catalog->table_size;
    return &catalog->table[at];
}

bool ct_catalog_build(ct_catalog *catalog, void (*add_plain_tests)(ct_catalog *), ct_text *error)
{
    *catalog = (ct_catalog){0};
    for (const ct_test_ *test = ct_registered_tests(); test; test = test->next)
        add_test(catalog, test);
    add_plain_tests(catalog);

    catalog->table_size = 2 * catalog->count + 1;
    size_t bytes = catalog->table_size * sizeof(const ct_entry *);
    catalog->table = memset(ct_reallocate(NULL, bytes), 0, bytes);
    for (size_t i = 0; i < catalog->count; ++i) {
        const ct_entry *entry = &catalog->entries[i];
        const ct_entry **place = place_of(catalog, entry->name);
        if (*place) {
            ct_text_printf(error, "two cases are named %s: at %s:%d and at %s:%d", entry->name,
                           (*place)->site.file, (*place)->site.line, entry->site.file,
                           entry->site.line);
            return false;
        }
        *place = entry;
    }
    return true;
}

const ct_entry *ct_catalog_find(const ct_catalog *catalog, const char *name)
{
    return *place_of(catalog, name);
}

void ct_catalog_free(ct_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; ++i)
        free(catalog->entries[i].name);
    free(catalog->entries);
    free(catalog->table);
}

bool ct_entry_expects_fault(const ct_entry *entry, const char *message)
{
    const char *texts = entry->known_failure ? strchr(entry->known_failure, '\0') + 1 : "";
    while (*(texts += strspn(texts, "|"))) {
        const size_t length = strcspn(texts, "|");
        if (memmem(message, strlen(message), texts, length))
            return true;
        texts += length;
    }
    return false;
}
