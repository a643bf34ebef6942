#include "support/trace_choice.h"

#include "support/number.h"

#include <string.h>

static bool parse_index(char *text, ct_trace_index *index)
{
    while (text)
        if (index->axis_count == 3 || !ct_parse_unsigned(strsep(&text, ":"), 0, UINT64_MAX,
                                                         &index->along[index->axis_count++]))
            return false;
    return true;
}

static bool parse_part(char *value, ct_trace_choice *choice)
{
    const char *name = strsep(&value, "=");
    ct_trace_index *index = !strcmp(name, "block")    ? &choice->block
                            : !strcmp(name, "thread") ? &choice->thread
                                                      : NULL;
    uint64_t *number = !strcmp(name, "launch") ? &choice->launch
                       : !strcmp(name, "from") ? &choice->first_step
                                               : NULL;
    if (value && index)
        return !index->axis_count && parse_index(value, index);
    return value && number && !*number && ct_parse_unsigned(value, 1, UINT64_MAX, number);
}

const char *ct_parse_trace_choice(const char *text, ct_trace_choice *choice)
{
    *choice = (ct_trace_choice){0};
    char *copy = strdup(text);
    bool is_good = true;
    for (char *rest = copy; rest && is_good;)
        is_good = parse_part(strsep(&rest, ","), choice);
    free(copy);
    return is_good && choice->block.axis_count && choice->thread.axis_count
               ? NULL
               : "block=B,thread=T, each a number or X:Y:Z, and perhaps ,launch=N and ,from=STEP";
}
