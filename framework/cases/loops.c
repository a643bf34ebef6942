#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "support/hash.h"
#include "support/settings.h"

#include <cuterion/loops.h>
#include <cuterion/scalars.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    bool is_size;
    /* What a pin may ask for. */
    int64_t least, most;
    /* The values are listed, or drawn, or least + step * index. */
    const int64_t *values;
    bool is_drawn;
    int64_t step;
    uint64_t count;

    /* A pin makes the iterations fewer than the values. */
    uint64_t iterations, index, key, first_schedule_turn;
    const ct_loop_value *pin;
    size_t ownership_mark;
    int capture_mark;
} loop;

static loop loops[CT_MAX_LOOPS];

static bool accepts(const loop *self, int64_t value)
{
    if (!self->values || self->is_size)
        return self->least <= value && value <= self->most;
    for (uint64_t index = 0; index < self->count; ++index)
        if (self->values[index] == value)
            return true;
    return false;
}

/* A loop that cannot take its pin does not run: the pin is for another loop of that name. */
static void apply_pin(loop *self)
{
    for (int pin = 0; ct_current.pins && pin < ct_current.pins->count; ++pin) {
        if (strcmp(ct_current.pins->values[pin].name, self->name) != 0)
            continue;
        const ct_loop_value *wanted = &ct_current.pins->values[pin];
        if (accepts(self, wanted->value)) {
            self->pin = wanted;
            self->iterations = 1;
            ct_current.position->pins_used |= 1U << pin;
        } else if (!wanted->is_optional) {
            self->iterations = 0;
        }
        return;
    }
}

static int64_t open_loop(ct_site_ site, loop self)
{
    ct_iteration *iteration = &ct_current.position->iteration;
    const int depth = iteration->count;
    if (depth == CT_MAX_LOOPS)
        ct_misuse_at(site, "loops nest at most %d deep", CT_MAX_LOOPS);
    if (strlen(self.name) >= CT_LOOP_NAME_SIZE)
        ct_misuse_at(site, "a loop's name has at most %d characters", CT_LOOP_NAME_SIZE - 1);
    if (self.count == 0 || self.least > self.most)
        ct_misuse_at(site, "the loop %s has no values, so it would test nothing", self.name);
    for (int outer = 0; outer < depth; ++outer)
        if (strcmp(loops[outer].name, self.name) == 0)
            ct_misuse_at(site, "the loop %s is inside another of that name", self.name);

    ct_scope *scope = ct_current_scope();
    self.key = ct_hash(ct_hash_string(scope->key, self.name), scope->loops++);
    self.ownership_mark = ct_ownership_mark();
    self.capture_mark = ct_current.position->capture_count;
    self.first_schedule_turn = scope->schedule_turn + scope->launches;
    scope->schedule_turn += self.count % CT_SCHEDULE_TURNS;
    self.iterations = self.count;
    apply_pin(&self);
    loops[depth] = self;

    ct_loop_value *shown = &iteration->values[depth];
    *shown = (ct_loop_value){.is_size = self.is_size, .least = self.least};
    memcpy(shown->name, self.name, strlen(self.name));
    iteration->count = depth + 1;
    return depth;
}

static uint64_t positive(int64_t count)
{
    return count > 0 ? (uint64_t)count : 0;
}

int64_t ct_loop_seeds_(ct_site_ site, const char *name, int64_t count)
{
    const uint64_t seeds = positive(ct_run_settings.seeds ? ct_run_settings.seeds : count);
    return open_loop(site, (loop){.name = name, .most = INT64_MAX, .step = 1, .count = seeds});
}

int64_t ct_loop_values_(ct_site_ site, const char *name, bool is_size, const int64_t *values,
                        size_t count)
{
    loop self = {name, is_size, INT64_MAX, INT64_MIN, .values = values, .count = count};
    for (size_t index = 0; index < count; ++index) {
        self.least = ct_min(int64_t, self.least, values[index]);
        self.most = ct_max(int64_t, self.most, values[index]);
    }
    return open_loop(site, self);
}

int64_t ct_loop_range_(ct_site_ site, const char *name, int64_t least, int64_t most, int64_t step)
{
    if (step < 1)
        ct_misuse_at(site, "the loop %s needs a step of 1 or more, not %" PRId64, name, step);
    const uint64_t count = ((uint64_t)most - (uint64_t)least) / (uint64_t)step + 1;
    return open_loop(site, (loop){name, true, least, most, .step = step, .count = count});
}

int64_t ct_loop_draws_(ct_site_ site, const char *name, bool is_size, int64_t count, int64_t least,
                       int64_t most)
{
    return open_loop(
        site, (loop){name, is_size, least, most, .is_drawn = true, .count = positive(count)});
}

static int64_t value_at(const loop *self, uint64_t index)
{
    if (self->values)
        return self->values[index];
    if (!self->is_drawn)
        return (int64_t)((uint64_t)self->least + (uint64_t)self->step * index);
    const ct_uint128 choices = (ct_uint128)((uint64_t)self->most - (uint64_t)self->least) + 1;
    const uint64_t draw = ct_hash(~self->key, index);
    return (int64_t)((uint64_t)self->least + (uint64_t)(draw * choices >> 64));
}

/* Which of the loop's iterations has a value. A replay knows only the value, so equal values have
 * one place. A size that the loop does not list takes the place of the next larger one, so that
 * shrinking tends to keep the schedule that failed. */
static uint64_t place_of(const loop *self, int64_t value)
{
    enum { MOST_SEARCHED = 256 };
    if (!self->values && !self->is_drawn) {
        const uint64_t offset = (uint64_t)value - (uint64_t)self->least;
        return offset / (uint64_t)self->step + (offset % (uint64_t)self->step != 0);
    }
    uint64_t place = (uint64_t)value;
    int64_t nearest = INT64_MAX;
    for (uint64_t index = ct_min(uint64_t, self->count, MOST_SEARCHED); index-- > 0;) {
        const int64_t other = value_at(self, index);
        if (value <= other && other <= nearest) {
            nearest = other;
            place = index;
        }
    }
    return place;
}

static void end_iteration(const loop *self)
{
    ct_ownership_release(self->ownership_mark);
    ct_current.position->capture_count = self->capture_mark;
}

bool ct_loop_next_(int64_t *value)
{
    const int depth = ct_current.position->iteration.count - 1;
    loop *self = &loops[depth];
    end_iteration(self);
    if (self->index == self->iterations)
        return false;
    *value = self->pin ? self->pin->value : value_at(self, self->index);
    ++self->index;
    ct_current.position->last_launch[0] = '\0';
    ct_current.position->iteration.values[depth].value = *value;
    ct_current.scopes[depth + 1] = (ct_scope){
        .key = ct_hash(self->key, (uint64_t)*value),
        .turn = ct_current.scopes[depth].turn + (uint64_t)*value,
        .schedule_turn = self->first_schedule_turn + place_of(self, *value) % CT_SCHEDULE_TURNS};
    return true;
}

void ct_loop_close_(const int64_t *depth)
{
    end_iteration(&loops[*depth]);
    ct_current.position->iteration.count = (int)*depth;
}

void(ct_capture)(const char *name, const char *format, ...)
{
    if (!name || !format)
        ct_misuse("ct_capture needs a name and a format, and got NULL");
    ct_position *position = ct_current.position;
    char line[sizeof position->captures[0]];
    const size_t prefix = (size_t)snprintf(line, sizeof line, "%.48s = ", name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + prefix, sizeof line - prefix, format, arguments);
    va_end(arguments);

    int slot = 0;
    while (slot < position->capture_count && strncmp(position->captures[slot], line, prefix) != 0)
        ++slot;
    if (slot == CT_MAX_CAPTURES)
        ct_misuse("ct_capture holds at most %d values, and %s is one more", CT_MAX_CAPTURES, name);
    memcpy(position->captures[slot], line, sizeof line);
    position->capture_count += slot == position->capture_count;
}
