#ifndef PACKED_TYPES_H
#define PACKED_TYPES_H

#include <cuterion/type_list.h>

/* clang-format off */
CT_STRUCT(int4_pair, int8_t low : 4, high : 4;);

/* With gaps, a field that would straddle its unit, and ordinary fields in and after the units. */
CT_STRUCT(header, unsigned version : 3; bool flag : 1; uint8_t : 2; int16_t offset : 5 + 6;
                  uint8_t tail; int : 0; int64_t wide : 40; int4_pair pairs[2]; float scale;);
/* clang-format on */

#endif
