#include "cases/loops.h"

#include "cases/current.h"
#include "cases/lists.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "support/hash.h"
#include "support/settings.h"

#include <cuterion/loops.h>
#include <cuterion/scalars.h>

#include <inttypes.h>
#include <math.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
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
    /* What to call each listed value, or NULL. */
    const char **words;
    /* Each listed value holds the bits of a double. */
    bool is_real;

    /* A pin makes the iterations fewer than the values. */
    uint64_t iterations, index, key, first_schedule_turn;
    bool is_pinned;
    int64_t pinned;
    /* Before the loop's own lists, and after them. */
    size_t outer_mark, ownership_mark;
    int capture_mark;
} loop;

enum { MOST_NAMED_VALUES = 16 };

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

static int64_t bits_of(double real)
{
    int64_t bits;
    const double kept = isnan(real) ? NAN : real;
    memcpy(&bits, &kept, sizeof bits);
    return bits;
}

static double real_of(int64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Finds the loop's value that a pin stands for. */
static bool resolve(const loop *self, const ct_loop_value *pin, int64_t *value)
{
    if (self->is_real) {
        char *end;
        const double real = strtod(pin->word, &end);
        *value = bits_of(pin->word[0] ? real : (double)pin->value);
        return !*end && accepts(self, *value);
    }
    for (uint64_t index = 0; self->words && index < self->count; ++index) {
        *value = self->values[index];
        if (!strcmp(self->words[index], pin->word))
            return true;
    }
    *value = pin->value;
    if (pin->may_exceed && self->is_size)
        return true;
    return !self->words && !pin->word[0] && accepts(self, *value);
}

static const ct_loop_value *pin_for(const char *name)
{
    for (int pin = 0; ct_current.pins && pin < ct_current.pins->count; ++pin)
        if (!strcmp(ct_current.pins->values[pin].name, name))
            return &ct_current.pins->values[pin];
    return NULL;
}

/* A loop that cannot take its pin does not run: the pin is for another loop of that name. */
static void apply_pin(loop *self)
{
    const ct_loop_value *pin = pin_for(self->name);
    self->is_pinned = pin && resolve(self, pin, &self->pinned);
    if (self->is_pinned) {
        self->iterations = 1;
        ct_current.position->pins_used |= 1U << (pin - ct_current.pins->values);
    } else if (pin && !pin->is_optional) {
        self->iterations = 0;
    }
}

/* The key of the next loop to open. */
static uint64_t next_key(const char *name)
{
    const ct_scope *scope = ct_current_scope();
    return ct_hash(ct_hash_string(scope->key, name), scope->loops);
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
    self.key = next_key(self.name);
    ++scope->loops;
    self.ownership_mark = ct_ownership_mark();
    if (!self.values)
        self.outer_mark = self.ownership_mark;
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

int64_t ct_loop_values_(ct_site_ site, const char *name, bool is_size, const long double *items,
                        size_t count)
{
    const size_t mark = ct_ownership_mark();
    const ct_list list = ct_list_expand(&(ct_written_list){
        site, name, is_size, pin_for(name) != NULL, next_key(name), items, count});
    return open_loop(site, (loop){name, is_size, list.least, list.most, .values = list.values,
                                  .count = list.count, .outer_mark = mark});
}

int64_t ct_loop_reals_(ct_site_ site, const char *name, const double *reals, size_t count)
{
    const size_t mark = ct_ownership_mark();
    int64_t *values = ct_own_memory(count * sizeof *values, alignof(int64_t));
    for (size_t index = 0; index < count; ++index)
        values[index] = bits_of(reals[index]);
    return open_loop(
        site, (loop){name, .values = values, .count = count, .is_real = true, .outer_mark = mark});
}

int64_t ct_loop_over_words(ct_site_ site, const char *name, const ct_named_value *named,
                           size_t count)
{
    const size_t mark = ct_ownership_mark();
    int64_t *values = ct_own_memory(count * sizeof *values, alignof(int64_t));
    const char **words = ct_own_memory(count * sizeof *words, alignof(const char *));
    for (size_t index = 0; index < count; ++index) {
        values[index] = named[index].value;
        words[index] = named[index].word;
    }
    return open_loop(
        site, (loop){name, .values = values, .count = count, .words = words, .outer_mark = mark});
}

int64_t ct_loop_named_(ct_site_ site, const char *name, int64_t last,
                       const char *(*name_of)(int64_t value))
{
    ct_named_value named[MOST_NAMED_VALUES] = {0};
    /* It refuses a value that has no name. */
    name_of(last);
    for (int64_t value = 0; value <= last; ++value)
        named[value] = (ct_named_value){.value = value, .word = name_of(value)};
    return ct_loop_over_words(site, name, named, (size_t)last + 1);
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
    return ct_list_draw(self->key, index, self->least, self->most);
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

/* With the fewest digits that give the same double, and never as a whole number is written. */
static void spell_real(char word[CT_LOOP_WORD_SIZE], double real)
{
    int length = 0;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; ++digits) {
        length = snprintf(word, CT_LOOP_WORD_SIZE, "%.*g", digits, real);
        if (strtod(word, NULL) == real)
            break;
    }
    if (!word[strspn(word, "-0123456789")])
        memcpy(word + length, ".0", sizeof ".0");
}

static void show(const loop *self, int64_t value, ct_loop_value *shown)
{
    shown->value = value;
    if (self->is_real)
        spell_real(shown->word, real_of(value));
    for (uint64_t index = 0; self->words && index < self->count; ++index)
        if (self->values[index] == value)
            snprintf(shown->word, sizeof shown->word, "%s", self->words[index]);
}

bool ct_loop_next_(int64_t *value)
{
    const int depth = ct_current.position->iteration.count - 1;
    loop *self = &loops[depth];
    end_iteration(self);
    if (self->index == self->iterations)
        return false;
    *value = self->is_pinned ? self->pinned : value_at(self, self->index);
    ++self->index;
    ct_current.position->last_launch[0] = '\0';
    show(self, *value, &ct_current.position->iteration.values[depth]);
    ct_current.scopes[depth + 1] = (ct_scope){
        .key = ct_hash(self->key, (uint64_t)*value),
        .turn = ct_current.scopes[depth].turn + (uint64_t)*value,
        .schedule_turn = self->first_schedule_turn + place_of(self, *value) % CT_SCHEDULE_TURNS};
    return true;
}

bool ct_loop_next_real_(double *real)
{
    int64_t bits = 0;
    const bool goes_on = ct_loop_next_(&bits);
    *real = real_of(bits);
    return goes_on;
}

void ct_loop_close_(const int64_t *depth)
{
    end_iteration(&loops[*depth]);
    ct_ownership_release(loops[*depth].outer_mark);
    ct_current.position->iteration.count = (int)*depth;
}

void ct_describe_loop_value(ct_text *text, const ct_loop_value *value)
{
    if (value->word[0])
        ct_text_printf(text, "%.*s", CT_LOOP_WORD_SIZE, value->word);
    else
        ct_text_printf(text, "%" PRId64, value->value);
}

void ct_describe_iteration(ct_text *text, const ct_iteration *iteration, const char *separator)
{
    for (int i = 0; i < iteration->count && i < CT_MAX_LOOPS; ++i) {
        ct_text_printf(text, "%s%.*s=", i ? separator : "", CT_LOOP_NAME_SIZE,
                       iteration->values[i].name);
        ct_describe_loop_value(text, &iteration->values[i]);
    }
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
