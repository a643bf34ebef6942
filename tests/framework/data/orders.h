#include <cuterion/type_list.h>

CT_STRUCT(by_second, int8_t first, second;);

CT_INLINE bool has_less_second(by_second a, by_second b)
{
    return a.second < b.second;
}
CT_OVERRIDE(by_second, less, has_less_second);

CT_STRUCT(nested_order, by_second pairs[2]; ct_half last;);
