#include "elements/recipe.h"

void ct_recipe_run(const ct_recipe *recipe, void *data)
{
    const uint64_t bytes = recipe->needs_bytes ? recipe->count * recipe->size : 0;
    for (uint64_t at = 0; at < bytes; at += sizeof(ct_uint128)) {
        const ct_uint128 block = ct_philox(recipe->seed, 0, at / sizeof block);
        if (bytes - at >= sizeof block)
            memcpy((char *)data + at, &block, sizeof block);
        else
            memcpy((char *)data + at, &block, bytes - at);
    }
    for (uint64_t index = 0; recipe->needs_lanes && index < recipe->count; ++index)
        for (uint32_t lane = 0; lane < recipe->lane_count; ++lane)
            ct_recipe_set_lane(recipe, data, index, lane);
}
