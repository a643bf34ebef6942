#include "sim/mutation/passage.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { LONGEST_PASSAGE = 4096 };

typedef struct {
    /* As it was written; and with spaces in place of comments and of the signs in literals. */
    char *written, *code;
    /* Where each line starts. */
    CT_SIM_LIST(size_t) lines;
} source_file;

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_name_letter(text[length]))
        ++length;
    return length;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool starts_with(const char *text, const char *keywords)
{
    return ct_sim_is_among((ct_sim_word){text, name_length(text)}, keywords);
}

/* A string keeps its letters, as they may name an instruction of inline PTX. */
static char *blank_literal(char *at)
{
    const char quote = *at;
    for (*at++ = ' '; *at && *at != quote && *at != '\n'; ++at) {
        if (*at == '\\' && at[1] && at[1] != '\n')
            *at++ = ' ';
        if (!isalpha((unsigned char)*at))
            *at = ' ';
    }
    if (*at == quote)
        *at++ = ' ';
    return at;
}

static void blank_comments(char *code)
{
    for (char *at = code; *at;) {
        const bool is_block = strncmp(at, "/*", 2) == 0;
        if (is_block || strncmp(at, "//", 2) == 0) {
            const char *close = strstr(at + 2, is_block ? "*/" : "\n");
            for (const char *end = close ? close + 1 + is_block : at + strlen(at); at < end; ++at)
                *at = *at == '\n' ? '\n' : ' ';
        } else if (*at == '"' || (*at == '\'' && (at == code || !is_name_letter(at[-1])))) {
            at = blank_literal(at);
        } else {
            ++at;
        }
    }
}

static void read_source(source_file *source, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    size_t capacity = 0;
    const bool has_text = getdelim(&source->written, &capacity, '\0', file) > 0;
    fclose(file);
    source->code = has_text ? strdup(source->written) : NULL;
    if (!source->code)
        return;
    blank_comments(source->code);
    *CT_SIM_ADD(source->lines) = strncmp(source->code, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (const char *end = source->code; (end = strchr(end, '\n')); ++end)
        *CT_SIM_ADD(source->lines) = (size_t)(end + 1 - source->code);
}

static const source_file *source_of(const char *path)
{
    static ct_sim_table files;
    uint64_t *known = ct_sim_table_at(&files, (ct_sim_key){.first = (uintptr_t)path});
    if (!*known) {
        source_file *source = ct_sim_zeros(sizeof *source);
        read_source(source, path);
        *known = (uintptr_t)source;
    }
    return (const source_file *)(uintptr_t)*known;
}

static bool has_head(const char *start)
{
    return starts_with(start, "if for while switch");
}

/* Just past the head's bracket, or the semicolon or brace that ends the statement. */
static const char *end_of(const char *start)
{
    if (starts_with(start, "do else"))
        return start + name_length(start);
    const char *at = start;
    for (int depth = 0; *at && at - start < LONGEST_PASSAGE; ++at) {
        if (depth <= 0 && strchr(";{}", *at))
            return at + 1;
        depth += (*at == '(') - (*at == ')');
        if (*at == ')' && depth == 0 && has_head(start))
            return at + 1;
    }
    return at;
}

/* Takes in each statement that starts on the line, and gives the end of the last. */
static const char *take_statements(ct_sim_passage *passage, const char *first)
{
    const char *line_end = first + strcspn(first, "\r\n"), *end = first;
    for (const char *start = first; start < line_end; start = skip_spaces(end)) {
        passage->is_loop |= starts_with(start, "for while do");
        passage->is_if |= starts_with(start, "if");
        end = end_of(start);
    }
    return end;
}

static bool is_constant(ct_sim_word word)
{
    for (size_t at = 0; at < word.length && !isdigit((unsigned char)*word.text); ++at)
        if (islower((unsigned char)word.text[at]))
            return false;
    return word.length != 0;
}

/* Just past the `>` if a `<` opens a template's arguments, or NULL. */
static const char *skip_template(const char *at)
{
    if (*at != '<' || at[1] == '<' || at[1] == ' ')
        return NULL;
    for (int depth = 0; is_name_letter(*at) || (*at && strchr("<>,:* ", *at)); ++at) {
        depth += (*at == '<') - (*at == '>');
        if (!depth)
            return at + 1;
    }
    return NULL;
}

static size_t sign_length(const char *at)
{
    for (size_t length = 3; length > 1; --length)
        if (strnlen(at, length) == length &&
            ct_sim_is_among((ct_sim_word){at, length},
                            "<<= >>= << >> <= >= == != && || ++ -- -> += -= *= /= %= &= |= ^="))
            return length;
    return 1;
}

static size_t number_length(const char *at)
{
    size_t length = 0;
    while (is_name_letter(at[length]) || at[length] == '.' ||
           (at[length] && strchr("+-", at[length]) && strchr("eEpP", at[length - 1])))
        ++length;
    return length;
}

static void add_sign(ct_sim_passage *passage, ct_sim_sign sign)
{
    if (passage->sign_count < CT_SIM_MOST_SIGNS)
        passage->signs[passage->sign_count++] = sign;
}

static void find_signs(ct_sim_passage *passage)
{
    ct_sim_word name = {0};
    bool has_operand = false;
    for (const char *at = passage->code; *(at = skip_spaces(at));) {
        const bool is_number = isdigit((unsigned char)at[*at == '.']);
        const char *after_template = name.length ? skip_template(at) : NULL;
        if (after_template) {
            at = after_template;
        } else if (is_number || is_name_letter(*at)) {
            name = (ct_sim_word){at, is_number ? number_length(at) : name_length(at)};
            if (is_number)
                add_sign(passage, (ct_sim_sign){name, .is_number = true});
            has_operand = !ct_sim_is(name, "return");
            at += name.length;
        } else {
            const ct_sim_word word = {at, sign_length(at)};
            const char *next = skip_spaces(at + word.length);
            const bool is_step = ct_sim_is_among(word, "++ --");
            if (!strchr("(),;]", *at))
                add_sign(passage, (ct_sim_sign){word, is_step || (has_operand && *next != ')'),
                                                .has_constant_before = is_constant(name),
                                                .has_constant_after = is_constant(
                                                    (ct_sim_word){next, name_length(next)})});
            has_operand = *at == ')' || *at == ']' || (is_step && has_operand);
            name.length = 0;
            at += word.length;
        }
    }
}

static ct_sim_passage *make_passage(const source_file *source, const ct_sim_place *place)
{
    const size_t *lines = source->lines.items, line = lines[place->line - 1];
    const size_t begin = line + strspn(source->code + line, " \t");
    ct_sim_passage *passage = ct_sim_zeros(sizeof *passage);
    *passage = (ct_sim_passage){.file = place->file,
                                .line = place->line,
                                .column = (int)(begin - line) + 1,
                                .written = source->written + line,
                                .above = place->line > 1 ? source->written + lines[place->line - 2]
                                                         : NULL};
    const size_t end = (size_t)(take_statements(passage, source->code + begin) - source->code);
    size_t last = (size_t)place->line - 1;
    while (last + 1 < source->lines.count && lines[last + 1] < end)
        ++last;
    passage->end_line = (int)last + 1;
    passage->end_column = (int)(end - lines[last]) + 1;
    passage->code = memcpy(ct_sim_zeros(end - begin + 1), source->code + begin, end - begin);
    find_signs(passage);
    return passage;
}

const ct_sim_passage *ct_sim_passage_at(const ct_sim_place *place)
{
    static ct_sim_table passages;
    /* Column 0 is a function's own start. */
    if (!place->file || place->is_near || place->column < 1)
        return NULL;
    const source_file *source = source_of(place->file);
    if ((size_t)place->line > source->lines.count)
        return NULL;
    uint64_t *known = ct_sim_table_at(
        &passages, (ct_sim_key){.first = (uintptr_t)source, .second = (uint64_t)place->line});
    if (!*known)
        *known = (uintptr_t)make_passage(source, place);
    return (const ct_sim_passage *)(uintptr_t)*known;
}

/* Takes the first word off a list. */
static ct_sim_word take_word(const char **list)
{
    const ct_sim_word word = {*list, strcspn(*list, " ")};
    *list += word.length + (word.text[word.length] != '\0');
    return word;
}

bool ct_sim_is_among(ct_sim_word word, const char *list)
{
    while (*list) {
        const ct_sim_word each = take_word(&list);
        if (each.length == word.length && memcmp(each.text, word.text, word.length) == 0)
            return true;
    }
    return false;
}

const ct_sim_sign *ct_sim_find_sign(const ct_sim_passage *passage, const char *list, size_t index)
{
    for (const ct_sim_sign *sign = passage->signs; sign < passage->signs + passage->sign_count;
         ++sign)
        if (sign->is_binary && ct_sim_is_among(sign->word, list) && index-- == 0)
            return sign;
    return NULL;
}

size_t ct_sim_count_signs(const ct_sim_passage *passage, const char *list)
{
    size_t count = 0;
    while (ct_sim_find_sign(passage, list, count))
        ++count;
    return count;
}

static bool has_word(const ct_sim_passage *passage, const char *list, bool is_call)
{
    while (*list) {
        const ct_sim_word word = take_word(&list);
        for (const char *at = passage->code; *at; ++at) {
            if (strncasecmp(at, word.text, word.length) != 0)
                continue;
            const char *next = skip_spaces(at + name_length(at));
            if (!is_call || *next == '(' || skip_template(next))
                return true;
        }
    }
    return false;
}

bool ct_sim_mentions(const ct_sim_passage *passage, const char *list)
{
    return has_word(passage, list, false);
}

bool ct_sim_calls(const ct_sim_passage *passage, const char *list)
{
    return has_word(passage, list, true);
}
