#include "sim/checks/reports.h"

#include "support/hash.h"

/* One fault often shows at many lines, and the first reports are the ones to read. */
enum { MOST_REPORTS_SHOWN = 8 };

/* Is added to the check, in a key for an excused pair. */
enum { EXCUSED = CT_SIM_CHECK_COUNT };

typedef struct ct_sim_excuse excuse;

bool ct_sim_turn_off(ct_sim_check_settings *settings, const char *list)
{
    static const char *const names[CT_SIM_CHECK_COUNT] = {"races", "bounds", "undefined", "sync",
                                                          "streams"};
    ct_sim_check_settings changed = *settings;
    while (*list) {
        const ct_sim_word word = {list, strcspn(list, ",")};
        bool is_known = false;
        for (int check = 0; check < CT_SIM_CHECK_COUNT; ++check)
            if (ct_sim_is(word, names[check]) || ct_sim_is(word, "all"))
                is_known = changed.is_off[check] = true;
        if (!is_known)
            return false;
        list += word.length + (list[word.length] == ',');
    }
    *settings = changed;
    return true;
}

static bool is_first(ct_sim_table *seen, uint64_t first, uint64_t second)
{
    return (*ct_sim_table_at(seen, (ct_sim_key){.first = first, .second = second}))++ == 0;
}

static void add(ct_sim_reports *reports, size_t *count, ct_text *list, const char *text)
{
    if (is_first(&reports->seen_texts, ct_hash_string(0, text), strlen(text)) &&
        ++*count <= MOST_REPORTS_SHOWN)
        ct_text_printf(list, "%s%s", list->length ? "\n" : "", text);
}

ct_sim_reports *ct_sim_fork_reports(const ct_sim_reports *reports, bool *has_doubt)
{
    ct_sim_reports *fork = ct_sim_zeros(sizeof *fork);
    fork->settings = reports->settings;
    fork->has_doubt = has_doubt;
    return fork;
}

static bool takes(const ct_sim_reports *reports, ct_sim_check check)
{
    if (reports->has_doubt)
        *reports->has_doubt |= !reports->settings.is_off[check];
    return !reports->settings.is_off[check] && !reports->has_doubt;
}

void ct_sim_report(ct_sim_reports *reports, ct_sim_check check, const char *format, ...)
{
    if (!takes(reports, check))
        return;
    ct_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&text, format, arguments);
    va_end(arguments);
    add(reports, &reports->counts.findings,
        check == CT_SIM_CHECK_UNDEFINED ? &reports->waiting_last : &reports->waiting,
        ct_text_string(&text));
    ct_text_free(&text);
}

void ct_sim_report_refusal(ct_sim_reports *reports, const char *text)
{
    if (!reports->settings.is_off[CT_SIM_CHECK_STREAMS])
        add(reports, &reports->counts.refusals, &reports->waiting, text);
}

static size_t not_shown(size_t count)
{
    return count > MOST_REPORTS_SHOWN ? count - MOST_REPORTS_SHOWN : 0;
}

ct_sim_report_counts ct_sim_take_reports(ct_sim_reports *reports, ct_text *text)
{
    const ct_sim_report_counts taken = reports->counts;
    const size_t more = not_shown(taken.findings) + not_shown(taken.refusals);
    ct_text_printf(text, "%s%s%s", ct_text_string(&reports->waiting),
                   reports->waiting.length && reports->waiting_last.length ? "\n" : "",
                   ct_text_string(&reports->waiting_last));
    if (more)
        ct_text_printf(text, "\nand %zu more, at other lines", more);
    ct_text_clear(&reports->waiting);
    ct_text_clear(&reports->waiting_last);
    reports->counts = (ct_sim_report_counts){0};
    return taken;
}

static uint64_t hash_line(const ct_sim_place *place)
{
    place = place ? ct_sim_users_place(place) : NULL;
    return place ? ct_hash((uintptr_t)place->file, (uint64_t)place->line) : 0;
}

static bool is_first_pair(ct_sim_reports *reports, unsigned kind, const ct_sim_place *one,
                          const ct_sim_place *other)
{
    const uint64_t a = hash_line(one), b = hash_line(other);
    return is_first(&reports->seen_pairs, ct_hash(a < b ? a : b, kind), a < b ? b : a);
}

void ct_sim_reset_reports(ct_sim_reports *reports)
{
    while (reports->excuses.count)
        free(reports->excuses.items[--reports->excuses.count].name);
    ct_sim_table_free(&reports->seen_texts);
    ct_sim_table_free(&reports->seen_pairs);
    reports->round += 1;
}

void ct_sim_free_reports(ct_sim_reports *reports)
{
    ct_sim_reset_reports(reports);
    ct_text_free(&reports->waiting);
    ct_text_free(&reports->waiting_last);
    free(reports->excuses.items);
}

void ct_sim_excuse(ct_sim_reports *reports, const char *place, bool is_for_races)
{
    const char *colon = strrchr(place, ':');
    const bool has_line = colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
    /* Places know a function by its last name alone. */
    if (colon && !has_line)
        place = colon + 1;
    ct_text name = {0};
    ct_text_printf(&name, "%.*s", (int)(has_line ? (size_t)(colon - place) : strlen(place)), place);
    *CT_SIM_ADD(reports->excuses) =
        (excuse){name.data, has_line ? strtol(colon + 1, NULL, 10) : 0, is_for_races};
}

/* "scan.cu" and "src/scan.cu" both name /app/src/scan.cu, and "can.cu" does not. */
static bool names_file(const char *name, const char *path)
{
    while (strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0)
        name = strchr(name, '/') + 1;
    const size_t length = strlen(name), path_length = strlen(path);
    if (length > path_length || strcmp(path + path_length - length, name) != 0)
        return false;
    return length == path_length || path[path_length - length - 1] == '/';
}

static bool covers(const excuse *given, ct_sim_check check, const ct_sim_place *place)
{
    if (given->is_for_races && check != CT_SIM_CHECK_RACES && check != CT_SIM_CHECK_STREAMS)
        return false;
    if (given->line)
        return place->file && place->line == given->line && names_file(given->name, place->file);
    return place->function && strcmp(place->function, given->name) == 0;
}

bool ct_sim_is_excused(const ct_sim_reports *reports, ct_sim_check check, const ct_sim_place *place)
{
    for (bool is_certain = true; place; place = place->caller) {
        for (size_t index = 0; index < reports->excuses.count; ++index)
            if (covers(&reports->excuses.items[index], check, place))
                return true;
        if (!is_certain)
            break;
        is_certain = !place->caller_may_be_twin;
    }
    return false;
}

bool ct_sim_is_first_of_kind(ct_sim_reports *reports, ct_sim_check check, unsigned kind,
                             const ct_sim_place *one, const ct_sim_place *other)
{
    const unsigned key = check + 2 * EXCUSED * kind;
    if (!takes(reports, check))
        return false;
    if (!ct_sim_is_excused(reports, check, one) && !ct_sim_is_excused(reports, check, other))
        return is_first_pair(reports, key, one, other);
    reports->excused_count += is_first_pair(reports, EXCUSED + key, one, other);
    return false;
}

bool ct_sim_is_first_report(ct_sim_reports *reports, ct_sim_check check, const ct_sim_place *one,
                            const ct_sim_place *other)
{
    return ct_sim_is_first_of_kind(reports, check, 0, one, other);
}

size_t ct_sim_take_excused(ct_sim_reports *reports)
{
    const size_t count = reports->excused_count;
    reports->excused_count = 0;
    return count;
}
