#include "sim/checks/trace/journal.h"

#include <inttypes.h>

/* Of steps of one kind at one line, a few are all shown, as for each round of a reduction. Of more,
 * the first ones and the last are. */
enum { MOST_UNFOLDED = 24, FIRST_STEPS = 6 };

/* Of a longer journal, the middle is left out. */
enum { FIRST_ENTRIES = 200, LAST_ENTRIES = 60 };

typedef struct ct_sim_entry {
    uint64_t step;
    const ct_sim_place *place;
    /* Empty for a visit. */
    ct_text text;
    /* How many of its kind its line has had, with it. */
    uint64_t count;
    unsigned kind;
} entry;

static ct_sim_key key_of(const ct_sim_place *place, unsigned kind)
{
    return (ct_sim_key){.first = (uintptr_t)place->file,
                        .second = (uint64_t)place->line << 32 | kind};
}

ct_text *ct_sim_add_step(ct_sim_journal *journal, const ct_sim_place *place, unsigned kind)
{
    const bool is_wanted = ++journal->step_count >= journal->first_step;
    const ct_sim_key key = key_of(place, kind);
    /* The steps that are not wanted all overwrite the first entry. */
    if (!journal->entries.count)
        (void)CT_SIM_ADD(journal->entries);
    const uint64_t count = is_wanted ? ++*ct_sim_table_at(&journal->counts, key) : 0;
    if (is_wanted && count <= MOST_UNFOLDED) {
        *ct_sim_table_at(&journal->latest, key) = journal->entries.count;
        (void)CT_SIM_ADD(journal->entries);
    }
    entry *latest = &journal->entries.items[ct_sim_table_get(&journal->latest, key)];
    latest->step = journal->step_count;
    latest->place = place;
    latest->count = count;
    latest->kind = kind;
    ct_text_clear(&latest->text);
    return &latest->text;
}

static int in_order(const void *left, const void *right)
{
    const entry *one = left, *other = right;
    return (one->step > other->step) - (one->step < other->step);
}

static bool is_same_line(const ct_sim_place *one, const ct_sim_place *other)
{
    return one->file == other->file && one->line == other->line;
}

/* Bare visits among folded steps would only break the fold into pieces. */
static bool is_adrift(const entry *item, uint64_t last_shown)
{
    return !item->text.length && item->step != last_shown + 1;
}

/* Moves those that are shown to the front, and gives how many they are. */
static size_t choose_entries(const ct_sim_journal *journal, entry *entries, size_t count)
{
    size_t kept = 0;
    for (size_t index = 0; index < count; ++index) {
        const entry item = entries[index];
        const uint64_t total = ct_sim_table_get(&journal->counts, key_of(item.place, item.kind));
        if (total <= MOST_UNFOLDED || item.count <= FIRST_STEPS || item.count == total) {
            entries[index] = entries[kept];
            entries[kept++] = item;
        }
    }
    return kept;
}

static void describe_fold(ct_text *text, uint64_t last_shown, uint64_t next)
{
    if (next - last_shown > 1)
        ct_text_printf(text, "\n  ... steps %" PRIu64 " to %" PRIu64 " folded", last_shown + 1,
                       next - 1);
}

static void describe_entries(ct_text *text, const entry *entries, size_t count, uint64_t total)
{
    const ct_sim_place *line = NULL;
    uint64_t last_shown = 0;
    for (size_t index = 0; index < count; ++index) {
        const entry *item = &entries[index];
        if ((index >= FIRST_ENTRIES && index + LAST_ENTRIES < count) || is_adrift(item, last_shown))
            continue;
        describe_fold(text, last_shown, item->step);
        if (!line || !is_same_line(line, item->place))
            ct_sim_quote_line(text, "\n  ", item->place);
        if (item->text.length)
            ct_text_printf(text, "\n      %s", item->text.data);
        line = item->place;
        last_shown = item->step;
    }
    describe_fold(text, last_shown, total + 1);
}

void ct_sim_take_steps(ct_sim_journal *journal, ct_text *text)
{
    entry *entries = journal->entries.items;
    const size_t count = journal->entries.count;
    if (count) {
        qsort(entries + 1, count - 1, sizeof *entries, in_order);
        describe_entries(text, entries + 1, choose_entries(journal, entries + 1, count - 1),
                         journal->step_count);
    }
    for (size_t index = 0; index < count; ++index)
        ct_text_free(&entries[index].text);
    free(entries);
    ct_sim_table_free(&journal->counts);
    ct_sim_table_free(&journal->latest);
    *journal = (ct_sim_journal){0};
}
