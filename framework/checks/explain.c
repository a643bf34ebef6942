/* The table that explains a failed comparison. */
#include "buffers/layout.h"
#include "cases/ownership.h"
#include "checks/compare.h"
#include "checks/undefined.h"
#include "elements/type.h"

#include <stdlib.h>

enum { FIRST_BAD = 3, LAST_BAD = 2, MOST_ROWS = 3 * (FIRST_BAD + LAST_BAD), CELL_WIDTH = 48 };

typedef struct {
    uint64_t index;
    bool is_bad;
    ct_text place, expected, actual, remark;
} row;

typedef struct {
    row rows[MOST_ROWS];
    size_t count;
} table;

static void add_row(table *self, uint64_t index)
{
    size_t at = 0;
    while (at < self->count && self->rows[at].index < index)
        ++at;
    if (at < self->count && self->rows[at].index == index)
        return;
    memmove(&self->rows[at + 1], &self->rows[at], (self->count++ - at) * sizeof(row));
    self->rows[at] = (row){.index = index};
}

/* Only totals come back from a survey, so each further bad element takes one more. */
static void choose_rows(table *self, const ct_matchup *matchup, ct_mismatches found)
{
    const uint64_t count = matchup->actual->buffer.count;
    if (found.first > 0)
        add_row(self, found.first - 1);
    if (found.last > 0)
        add_row(self, found.last - 1);
    if (found.last + 1 < count)
        add_row(self, found.last + 1);
    for (int shown = 0; shown < FIRST_BAD && found.count; ++shown) {
        add_row(self, found.first);
        if (shown == 0 && found.first + 1 < count)
            add_row(self, found.first + 1);
        if (shown < LAST_BAD)
            add_row(self, found.last);
        if (found.count <= 1 || shown + 1 == FIRST_BAD)
            break;
        found = ct_matchup_survey(matchup, found.first + 1, found.last);
    }
}

static const void *fetch(ct_storage *storage, uint64_t index, size_t bytes)
{
    void *copy = ct_own_memory(bytes, storage->buffer.type->alignment);
    ct_storage_peek(storage, index * bytes, bytes, copy);
    return copy;
}

/* A job for one element, in host memory. */
static ct_compare_job isolate(const ct_matchup *matchup, uint64_t index)
{
    ct_compare_job job = matchup->job;
    const size_t doubles = job.lane_count * sizeof(double);
    job.actual = fetch(matchup->actual, index, job.size);
    job.expected = fetch(matchup->expected, index, job.is_wide ? doubles : job.size);
    job.scale = matchup->scale ? fetch(matchup->scale, index, doubles) : NULL;
    return job;
}

static void remark_on_error(const ct_compare_job *job, uint32_t lane, ct_text *remark)
{
    const ct_lane_pair pair = ct_pair_at(job, 0, lane);
    const ct_uint128 distance = ct_lane_distance(pair.scalar, pair.actual, pair.expected);
    if (!ct_scalar_is_float(pair.scalar)) {
        const bool is_under =
            ct_lane_rank(pair.scalar, pair.actual) < ct_lane_rank(pair.scalar, pair.expected);
        ct_text_printf(remark, "off by %s", is_under ? "-" : "+");
        ct_lane_print(remark, CT_UINT128, distance);
        return;
    }
    const double error = fabs(ct_lane_decode(pair.scalar, pair.actual) - pair.reference);
    if (!isfinite(error) || error == 0) {
        ct_text_printf(remark, "bits %#llx, not %#llx", (ct_tally)pair.actual,
                       (ct_tally)pair.expected);
        return;
    }
    ct_text_printf(remark, "%llu ULP, error %.3g", (ct_tally)distance, error);
    if (job->absolute > 0 || job->relative > 0)
        ct_text_printf(remark, ", bound %.3g", ct_pair_bound(job, pair, lane));
}

static bool lane_is_poison(ct_compare_job job, uint32_t lane)
{
    return ct_lane_is_poison(&job.lanes[lane], job.actual, job.poison);
}

/* As when a test forgets part of its reference. */
static bool expects_poison(const ct_matchup *matchup, ct_compare_job job, uint32_t lane)
{
    const ct_lane wide = {"", lane * (uint32_t)sizeof(double), CT_DOUBLE, 0, 0};
    job.lanes = job.is_wide ? &wide : job.lanes + lane;
    job.actual = job.expected;
    job.poison = matchup->expected->whole->poison;
    return matchup->expected->whole->began_as_poison && lane_is_poison(job, 0);
}

static void print_whole(const ct_type *type, const void *value, ct_text *text)
{
    char printed[CELL_WIDTH + 1] = "";
    type->print_(printed, sizeof printed, value);
    ct_text_printf(text, "%s", printed);
}

/* A type's own `equal` judges whole elements, so it gets one that differs in this lane only. */
static bool lane_is_bad(const ct_matchup *matchup, const ct_compare_job *job, uint32_t lane)
{
    const ct_lane_pair pair = ct_pair_at(job, 0, lane);
    if (!matchup->equal)
        return !ct_pair_passes(job, pair, lane);
    const size_t mark = ct_ownership_mark();
    char *trial = ct_own_memory(job->size, matchup->actual->buffer.type->alignment);
    memcpy(trial, job->expected, job->size);
    ct_lane_write(&job->lanes[lane], trial, pair.actual);
    const bool is_bad = !matchup->equal(trial, job->expected);
    ct_ownership_release(mark);
    return is_bad;
}

/* Shows the element's first bad lane. A good element shows `*lane`, the last lane shown. */
static void fill_row(row *self, const ct_matchup *matchup, uint32_t *lane)
{
    const ct_type *type = matchup->actual->buffer.type;
    const ct_compare_job job = isolate(matchup, self->index);
    uint32_t bad_lanes = 0;
    for (uint32_t index = job.lane_count; index-- > 0;) {
        if (lane_is_bad(matchup, &job, index)) {
            bad_lanes += 1;
            *lane = index;
        }
    }
    self->is_bad = matchup->equal ? !matchup->equal(job.actual, job.expected) : bad_lanes != 0;

    const ct_lane_pair pair = ct_pair_at(&job, 0, *lane);
    const bool is_whole = type->print_ && !job.is_wide;
    ct_layout_print_index(&self->place, &matchup->actual->buffer, self->index);
    ct_text_printf(&self->place, "%s", is_whole && !self->is_bad ? "" : type->lanes[*lane].name);
    if (is_whole) {
        print_whole(type, job.expected, &self->expected);
        print_whole(type, job.actual, &self->actual);
    } else {
        if (job.is_wide)
            ct_text_printf(&self->expected, "%.*g", pair.scalar == CT_DOUBLE ? 17 : 9,
                           pair.reference);
        else
            ct_lane_print(&self->expected, pair.scalar, pair.expected);
        ct_lane_print(&self->actual, pair.scalar, pair.actual);
    }

    if (!self->is_bad)
        return;
    if (lane_is_poison(job, *lane))
        ct_text_printf(&self->remark, "never written");
    else if (expects_poison(matchup, job, *lane))
        ct_text_printf(&self->remark, "the expected value was never written");
    else if (bad_lanes)
        remark_on_error(&job, *lane, &self->remark);
    if (bad_lanes > 1)
        ct_text_printf(&self->remark, "; %u of %u lanes differ", bad_lanes, job.lane_count);
}

static int widest(int width, const ct_text *text)
{
    return (int)text->length > width ? (int)text->length : width;
}

static void free_row(row *self)
{
    ct_text_free(&self->place);
    ct_text_free(&self->expected);
    ct_text_free(&self->actual);
    ct_text_free(&self->remark);
}

static void print_table(table *self, ct_text *text)
{
    int place = 0, expected = (int)strlen("expected"), actual = (int)strlen("actual");
    for (const row *line = self->rows; line < self->rows + self->count; ++line) {
        place = widest(place, &line->place);
        expected = widest(expected, &line->expected);
        actual = widest(actual, &line->actual);
    }
    ct_text_printf(text, "\n  %*s  %*s  %*s", place, "", expected, "expected", actual, "actual");
    for (row *line = self->rows; line < self->rows + self->count; ++line) {
        if (line > self->rows && line[-1].index + 1 != line->index)
            ct_text_printf(text, "\n  ...");
        ct_text_printf(text, "\n%c %-*s  %*s  %*s%s%s", line->is_bad ? '>' : ' ', place,
                       ct_text_string(&line->place), expected, ct_text_string(&line->expected),
                       actual, ct_text_string(&line->actual), line->remark.length ? "  " : "",
                       ct_text_string(&line->remark));
        free_row(line);
    }
}

/* It may lie anywhere among many slight errors, and so be missing from the table. */
static void print_worst(const ct_matchup *matchup, ct_mismatches found, ct_text *text)
{
    if (found.count < 2 && !matchup->job.is_approximate)
        return;
    row worst = {.index = found.worst ? ct_worst_index(found) : found.first};
    fill_row(&worst, matchup, &(uint32_t){0});
    if (worst.is_bad && found.worst && found.count > found.poisoned) {
        ct_text_printf(text, "\nworst: %s is %s, not %s", worst.place.data,
                       ct_text_string(&worst.actual), ct_text_string(&worst.expected));
        if (matchup->job.is_approximate && isfinite(ct_worst_error(found)))
            ct_text_printf(text, ": %.3g times its bound", ct_worst_error(found));
    }
    free_row(&worst);
}

void ct_matchup_explain(const ct_matchup *matchup, ct_mismatches found, ct_text *text)
{
    table self = {.count = 0};
    choose_rows(&self, matchup, found);
    print_worst(matchup, found, text);

    /* The good element in front shows the lane that goes wrong first. */
    uint32_t lane = 0, first_lane = 0;
    const size_t first_bad = found.first > 0;
    for (size_t index = first_bad; index < self.count; ++index) {
        fill_row(&self.rows[index], matchup, &lane);
        first_lane = index == first_bad ? lane : first_lane;
        if (index == 1 && first_bad)
            fill_row(&self.rows[0], matchup, &(uint32_t){lane});
    }
    print_table(&self, text);
    const ct_compare_job first = isolate(matchup, found.first);
    if (!lane_is_poison(first, first_lane))
        ct_name_last_writer(matchup->actual, found.first, &first.lanes[first_lane], text);
}
