/* Whole numbers, as flags and result files spell them. */
#ifndef CT_SUPPORT_NUMBER_H
#define CT_SUPPORT_NUMBER_H

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Takes decimal, or hexadecimal after 0x, and nothing before or after it. */
static inline bool ct_parse_unsigned(const char *text, uint64_t least, uint64_t most,
                                     uint64_t *value)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, text[0] == '0' && text[1] == 'x' ? 16 : 10);
    return !errno && !*end && *value >= least && *value <= most;
}

#endif
