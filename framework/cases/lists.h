/* The values of CT_FOR_VALUES and CT_FOR_SIZES, with CT_AROUND and its like written out. */
#ifndef CT_CASES_LISTS_H
#define CT_CASES_LISTS_H

#include <cuterion/internal/common.h>

typedef struct {
    /* The current iteration owns them. */
    int64_t *values;
    size_t count;
    /* They also cover what a draw could have given. */
    int64_t least, most;
} ct_list;

typedef struct {
    ct_site_ site;
    const char *name;
    bool is_size;
    /* A replay names its own value, so the list leaves none out. */
    bool is_pinned;
    uint64_t key;
    const long double *items;
    size_t count;
} ct_written_list;

ct_list ct_list_expand(const ct_written_list *written);

/* Draw number `index` of the loop that has this key. */
int64_t ct_list_draw(uint64_t key, uint64_t index, int64_t least, int64_t most);

#endif
