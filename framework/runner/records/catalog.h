/* Every case in the executable: the combinations of each CT_TEST, then Criterion's own tests. */
#ifndef CT_RUNNER_RECORDS_CATALOG_H
#define CT_RUNNER_RECORDS_CATALOG_H

#include "support/text.h"

#include <cuterion/internal/registry.h>

typedef struct {
    char *name;
    const char *tags;
    ct_site_ site;
    /* Why the case cannot run, or NULL. */
    const char *skip;
    /* CT_KNOWN_FAILURE's reason, or NULL. After its NUL comes the fault that it names, or "". */
    const char *known_failure;
    /* In seconds; 0 leaves it to --timeout. */
    double timeout;
    /* Only for a CT_TEST. */
    const ct_test_ *test;
    const ct_case_ *combination;
    /* Only for a plain Test(). */
    const struct criterion_test *plain;
    const struct criterion_suite *suite;
    int expected_signal, expected_exit;
    bool is_parameterized;
} ct_entry;

typedef struct {
    ct_entry *entries;
    size_t count, capacity;
    /* An open hash table of the entries, by name. */
    const ct_entry **table;
    size_t table_size;
} ct_catalog;

/* Fails if two cases have one name. Free the catalog either way. */
bool ct_catalog_build(ct_catalog *catalog, void (*add_plain_tests)(ct_catalog *), ct_text *error);
void ct_catalog_add(ct_catalog *catalog, ct_entry entry, const char *suite, const char *test,
                    const char *suffix);
const ct_entry *ct_catalog_find(const ct_catalog *catalog, const char *name);
void ct_catalog_free(ct_catalog *catalog);

/* Whether the case's CT_KNOWN_FAILURE names the fault or crash that this message tells of. */
bool ct_entry_expects_fault(const ct_entry *entry, const char *message);

#endif
