#include <cuterion/type_list.h>

CT_STRUCT(tally, float3 sum; uint16_t hits[2];);

#define MY_TYPES(X) X(int32_t) X(ct_half) X(tally)
