/* From the operands of a bulk copy to the runs of bytes that it moves. */
#include "sim/machine/async_state.h"
#include "sim/machine/tensor_map.h"

#include <inttypes.h>

enum { CHUNK = 16, TILE_ALIGNMENT = 128 };

/* One end of a copy. */
typedef struct {
    ct_sim_region region;
    ct_sim_block_slot *slot;
    uint64_t address;
    ct_sim_access_kind kind;
} end;

typedef struct {
    ct_sim_warp *warp;
    const ct_sim_step *step;
    ct_sim_transfer *transfer;
    end to, from;
} plan;

static bool find_end(const plan *self, uint64_t address, bool is_global, uint32_t alignment,
                     const char *what, end *found)
{
    found->slot = ct_sim_owner_of(self->warp, &address);
    found->address = address;
    if (!ct_sim_find_region(self->warp, address, &found->region) ||
        found->region.space != (is_global ? CT_SIM_GLOBAL : CT_SIM_SHARED))
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS, "%s is not in %s memory",
                           what, is_global ? "global" : "shared");
    if (!is_global && (uint32_t)address >> CT_SIM_RANK_SHIFT)
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS,
                           "%s is in no block of the cluster", what);
    return address % alignment == 0 ||
           ct_sim_stop(self->warp, self->step, CT_SIM_MISALIGNED,
                       "misaligned access: %s is %" PRIu64 " bytes past a multiple of %u", what,
                       address % alignment, alignment);
}

static bool is_within(const end *side, uint64_t address, uint32_t bytes)
{
    const ct_sim_region *region = &side->region;
    return address - region->start < region->bytes &&
           address - region->start + bytes <= region->bytes &&
           (side->kind == CT_SIM_READ || !region->is_read_only);
}

/* Announces bytes that lie outside, which are then left out. */
static bool holds(const plan *self, const end *side, uint64_t address, uint32_t bytes)
{
    if (is_within(side, address, bytes))
        return true;
    const ct_sim_region *region = &side->region;
    const uint64_t base = region->allocation ? region->origin : region->start;
    const ct_sim_stray stray = {
        *self->step, side->kind,         region->space, region->bytes,
        bytes,       region->allocation, region->span,  (int64_t)(address - base)};
    CT_SIM_ANNOUNCE(self->warp->machine, stray, &stray);
    return false;
}

/* `from` may be CT_SIM_NO_SOURCE. */
static void add_piece(const plan *self, uint64_t to, uint64_t from, uint32_t bytes)
{
    if (!holds(self, &self->to, to, bytes) ||
        (from != CT_SIM_NO_SOURCE && !holds(self, &self->from, from, bytes)))
        return;
    const ct_sim_piece piece = {to - self->to.region.origin,
                                from == CT_SIM_NO_SOURCE ? from : from - self->from.region.origin,
                                bytes};
    ct_sim_transfer *transfer = self->transfer;
    ct_sim_piece *last =
        transfer->pieces.count ? &transfer->pieces.items[transfer->pieces.count - 1] : NULL;
    if (last && last->from != CT_SIM_NO_SOURCE && last->to + last->bytes == piece.to &&
        last->from + last->bytes == piece.from)
        last->bytes += bytes;
    else
        *CT_SIM_ADD(transfer->pieces) = piece;
}

/* Bytes from `first` to `last` of a tile, which lie at `global` or outside the tensor. */
static void add_run(const plan *self, const ct_sim_tensor_map *map, uint32_t first, uint32_t last,
                    uint64_t global)
{
    const bool is_load = self->step->instruction->bulk->is_from_global;
    const uint64_t tile = is_load ? self->to.address : self->from.address;
    for (uint32_t at = first, next; at < last; at = next) {
        next = map->swizzle && (at | (CHUNK - 1)) < last ? (at | (CHUNK - 1)) + 1 : last;
        const uint64_t shared =
            tile - (uint32_t)tile + ct_sim_swizzled((uint32_t)tile + at, map->swizzle, 0);
        if (is_load)
            add_piece(self, shared, global == CT_SIM_NO_SOURCE ? global : global + (at - first),
                      next - at);
        else if (global != CT_SIM_NO_SOURCE)
            add_piece(self, global + (at - first), shared, next - at);
    }
}

static int64_t clamped(int64_t value, int64_t most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

/* The next row of the tile, whose first element has those coordinates. */
static void add_row(const plan *self, const ct_sim_tensor_map *map, const int64_t *start)
{
    const uint32_t size = map->element_bytes, row_bytes = map->box[0] * size;
    const uint32_t row = self->transfer->bytes / row_bytes *
                         (map->swizzle && !map->interleave ? map->swizzle : row_bytes);
    const uint32_t first = (uint32_t)clamped(-start[0], map->box[0]) * size;
    uint32_t last = (uint32_t)clamped((int64_t)map->lasts[0] + 1 - start[0], map->box[0]) * size;
    /* A GPU stores whole chunks, even past the end of a row. */
    if (self->step->instruction->bulk->is_to_global)
        last = (uint32_t)ct_sim_round_up(last, CHUNK);
    uint64_t global = map->address + (uint64_t)(start[0] * size) + first;
    bool is_inside = first < last;
    for (size_t axis = 1; axis < map->dimensions; ++axis) {
        is_inside &= (uint64_t)start[axis] <= map->lasts[axis];
        global += (uint64_t)start[axis] * map->strides[axis - 1];
    }
    add_run(self, map, row, row + (is_inside ? first : row_bytes), CT_SIM_NO_SOURCE);
    if (is_inside) {
        add_run(self, map, row + first, row + last, global);
        add_run(self, map, row + last, row + row_bytes, CT_SIM_NO_SOURCE);
    }
    self->transfer->bytes += row_bytes;
}

static void add_box(const plan *self, const ct_sim_tensor_map *map, const int64_t *corner)
{
    int64_t at[CT_SIM_MOST_DIMENSIONS];
    memcpy(at, corner, sizeof at);
    for (size_t axis = 0; axis < map->dimensions;) {
        add_row(self, map, at);
        for (axis = 1; axis < map->dimensions &&
                       (at[axis] += map->steps[axis]) >= corner[axis] + map->box[axis];
             ++axis)
            at[axis] = corner[axis];
    }
}

static uint16_t offset_along(const plan *self, size_t axis)
{
    return (uint16_t)ct_sim_source_word(self->step, CT_SIM_BULK_OFFSETS + axis - 1);
}

static bool check_pixel(const plan *self, const ct_sim_tensor_map *map, size_t axis, int64_t start)
{
    if (self->step->instruction->bulk->is_to_global &&
        (map->lower[axis] < 0 || map->upper[axis] > 0))
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "an im2col copy to a tensor has a bounding box that passes its edge");
    if (start < map->lower[axis] || start > (int64_t)map->lasts[axis] + map->upper[axis])
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "an im2col copy starts at the coordinate %" PRId64
                           ", which is outside its map's bounding box",
                           start);
    /* A GPU drops the other bits, or adds them to the next offset. */
    return !(offset_along(self, axis) >> ct_sim_corner_bits(map)) ||
           ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                       "an im2col copy has the offset %u, which does not fit in %d bits",
                       offset_along(self, axis), ct_sim_corner_bits(map));
}

/* For im2col, each row is a pixel's channels. The pixels run on through the map's bounding box and
 * into the next image, and each is moved by the copy's offsets. */
static bool add_pixels(const plan *self, const ct_sim_tensor_map *map, int64_t *pixel)
{
    const size_t image = map->dimensions - 1U;
    for (size_t axis = 1; axis < image; ++axis)
        if (!check_pixel(self, map, axis, pixel[axis]))
            return false;
    for (uint32_t count = 0; count < map->box[1]; ++count) {
        int64_t at[CT_SIM_MOST_DIMENSIONS];
        memcpy(at, pixel, sizeof at);
        for (size_t axis = 1; axis < image; ++axis)
            at[axis] += offset_along(self, axis);
        add_row(self, map, at);
        size_t axis = 1;
        for (; (pixel[axis] += map->steps[axis]) > (int64_t)map->lasts[axis] + map->upper[axis] &&
               axis < image;
             ++axis)
            pixel[axis] = map->lower[axis];
    }
    return true;
}

/* An interleaved map counts pixels in its first dimension, and groups of channels in its last but
 * one. A copy takes one group, so this makes it a plain map whose first dimension is that group. */
static void choose_group(ct_sim_tensor_map *map, int64_t *corner)
{
    const size_t groups = map->dimensions - 2U;
    const bool is_inside = (uint64_t)corner[groups] <= map->lasts[groups];
    map->address += (uint64_t)corner[groups] * map->strides[groups - 1];
    for (size_t axis = groups; axis > 0; --axis) {
        corner[axis] = corner[axis - 1];
        map->lasts[axis] = map->lasts[axis - 1];
        map->steps[axis] = map->steps[axis - 1];
        map->box[axis] = map->box[map->is_im2col ? axis : axis - 1];
        map->strides[axis - 1] = axis > 1 ? map->strides[axis - 2] : map->interleave;
    }
    map->box[0] = map->interleave / map->element_bytes;
    map->lasts[0] = map->box[0] - 1U;
    corner[0] = is_inside ? 0 : map->box[0];
}

static bool read_map(const plan *self, uint64_t address, ct_sim_tensor_map *map)
{
    end at = {.kind = CT_SIM_READ};
    if (address >> 32 >= CT_SIM_SHARED_WINDOW)
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS,
                           "the tensor map is in local or shared memory. Pass it as a const "
                           "__grid_constant__ parameter, or in global memory");
    if (!find_end(self, address, true, CT_SIM_TENSOR_MAP_ALIGNMENT, "the tensor map", &at))
        return false;
    if (is_within(&at, address, CT_SIM_TENSOR_MAP_BYTES))
        memcpy(map, at.region.storage + (address - at.region.origin), sizeof *map);
    if (map->mark != CT_SIM_TENSOR_MAP_MARK)
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "the tensor map is not one that the driver has encoded");
    if (map->is_im2col != self->step->instruction->bulk->is_im2col)
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "only one of the copy and its tensor map is for im2col");
    const unsigned dimensions = self->step->instruction->bulk->dimensions;
    return map->dimensions == dimensions ||
           ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                       "the copy has %u dimensions, and its tensor map has %u", dimensions,
                       map->dimensions);
}

static bool choose_reduction(const plan *self, const char *type)
{
    const char *operation = self->step->instruction->bulk->operation;
    if (!operation)
        return true;
    const char *bits = type + strcspn(type, "0123456789");
    self->transfer->element_bytes = (uint8_t)(strtol(bits, NULL, 10) / 8);
    const bool is_bitwise =
        strstr("and or xor", operation) && strchr("bus", *type) && bits == type + 1;
    self->transfer->combine = ct_sim_find_atomic(operation, !is_bitwise    ? type
                                                            : *bits == '3' ? "b32"
                                                            : *bits == '6' ? "b64"
                                                                           : type);
    return self->transfer->combine ||
           ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_INSTRUCTION,
                       "there is no reduction `%s` of %s", operation, type);
}

static bool plan_tensor(plan *self)
{
    const ct_sim_step *step = self->step;
    const bool is_load = step->instruction->bulk->is_from_global;
    const uint64_t to = ct_sim_source_pair(step, CT_SIM_BULK_TO),
                   from = ct_sim_source_pair(step, CT_SIM_BULK_FROM);
    ct_sim_tensor_map map = {0};
    if (!read_map(self, is_load ? from : to, &map) ||
        !find_end(self, map.address, true, CHUNK, "the tensor",
                  is_load ? &self->from : &self->to) ||
        !find_end(self, is_load ? to : from, false, TILE_ALIGNMENT, "the tile of a tensor copy",
                  is_load ? &self->to : &self->from) ||
        !choose_reduction(self, map.type))
        return false;
    int64_t corner[CT_SIM_MOST_DIMENSIONS] = {0};
    for (size_t axis = 0; axis < map.dimensions; ++axis) {
        corner[axis] = (int32_t)ct_sim_source_word(step, CT_SIM_BULK_COORDINATES + axis);
        if (!is_load && corner[axis] < 0)
            return ct_sim_stop(self->warp, step, CT_SIM_ILLEGAL_INSTRUCTION,
                               "a copy to a tensor starts at the negative coordinate %" PRId64,
                               corner[axis]);
    }
    if (map.interleave)
        choose_group(&map, corner);
    if (corner[0] * map.element_bytes % CHUNK)
        return ct_sim_stop(self->warp, step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "a tensor copy starts at the coordinate %" PRId64
                           ", which is no multiple of %d "
                           "bytes into its row",
                           corner[0], CHUNK);
    self->transfer->flushes = map.flushes;
    self->transfer->fills_with_nan = map.fills_with_nan;
    self->transfer->rounds_to_tf32 = map.is_tf32 && is_load;
    if (map.is_im2col)
        return add_pixels(self, &map, corner);
    add_box(self, &map, corner);
    return true;
}

static bool plan_plain(plan *self)
{
    const ct_sim_step *step = self->step;
    const ct_sim_bulk_form *form = step->instruction->bulk;
    const bool is_send = step->instruction->detail == CT_SIM_SEND;
    const uint32_t bytes = self->transfer->bytes = ct_sim_source_word(step, CT_SIM_BULK_BYTES);
    if (!is_send && bytes % CHUNK)
        return ct_sim_stop(self->warp, step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "a bulk copy has %u bytes, which is no multiple of %d", bytes, CHUNK);
    if (!find_end(self, ct_sim_source_pair(step, CT_SIM_BULK_TO), form->is_to_global,
                  is_send ? bytes : CHUNK, "the destination of an asynchronous copy", &self->to) ||
        (!is_send &&
         !find_end(self, ct_sim_source_pair(step, CT_SIM_BULK_FROM), form->is_from_global, CHUNK,
                   "the source of a bulk copy", &self->from)) ||
        !choose_reduction(self, form->type))
        return false;
    for (size_t word = 0; is_send && word < bytes / 4; ++word)
        self->transfer->values[word] = ct_sim_source_word(step, CT_SIM_BULK_COORDINATES + word);
    if (bytes)
        add_piece(self, self->to.address, is_send ? CT_SIM_NO_SOURCE : self->from.address, bytes);
    return true;
}

static bool plan_barrier(const plan *self)
{
    end barrier = {.kind = CT_SIM_UPDATE};
    if (!find_end(self, ct_sim_source_pair(self->step, CT_SIM_BULK_BARRIER), false, 8,
                  "the mbarrier of a copy", &barrier))
        return false;
    if (!is_within(&barrier, barrier.address, 8))
        return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS,
                           "the mbarrier of a copy is outside its shared variable");
    self->transfer->async.barrier = (uint32_t)(barrier.address - barrier.region.origin);
    return barrier.slot == self->to.slot || self->step->instruction->bulk->is_multicast ||
           ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS,
                       "a copy's mbarrier and its destination are in different blocks");
}

static ct_sim_memory memory_of(const end *side)
{
    if (!side->slot)
        return (ct_sim_memory){0};
    return side->region.allocation
               ? (ct_sim_memory){side->region.storage, side->region.allocation, NULL}
               : (ct_sim_memory){side->slot->shared, NULL, &side->slot->block};
}

bool ct_sim_plan_transfer(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_transfer *planned)
{
    const ct_sim_bulk_form *form = step->instruction->bulk;
    plan self = {warp, step, planned, {.kind = CT_SIM_WRITE}, {.kind = CT_SIM_READ}};
    if (!(form->dimensions ? plan_tensor(&self) : plan_plain(&self)) ||
        (!form->is_to_global && !plan_barrier(&self)))
        return false;
    planned->async.step = *step;
    planned->async.to = memory_of(&self.to);
    planned->async.from = memory_of(&self.from);
    return true;
}
