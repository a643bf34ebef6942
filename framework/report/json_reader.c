/* Reads back the failures of a JSON result, however it was reformatted. Members that it does not
 * know are passed over. */
#include "report/results.h"
#include "support/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

typedef struct {
    const char *at;
    /* What should have come at `at`, once reading has failed. */
    const char *expected;
    int depth;
    ct_text format, version, seed, name, verdict, replay;
    bool has_cases;
    ct_earlier_run *run;
} reader;

/* Reads the value of one member, or one element if `key` is "". */
typedef bool item_reader(reader *in, const char *key);

static bool fail(reader *in, const char *expected)
{
    in->expected = expected;
    return false;
}

static bool take(reader *in, char wanted)
{
    in->at += strspn(in->at, " \t\r\n");
    if (*in->at != wanted)
        return false;
    ++in->at;
    return true;
}

/* What is kept of a result is ASCII, so any other escaped character becomes '?'. */
static bool read_escape(reader *in, char *decoded)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = *in->at ? strchr(letters, *in->at) : NULL;
    if (letter) {
        *decoded = meanings[letter - letters];
        ++in->at;
        return true;
    }
    if (*in->at != 'u' || strspn(in->at + 1, "0123456789abcdefABCDEF") < 4)
        return fail(in, "an escape");
    char digits[5] = {0};
    memcpy(digits, in->at + 1, 4);
    long code = strtol(digits, NULL, 16);
    *decoded = (char)(code > 0 && code < 0x80 ? code : '?');
    in->at += 5;
    return true;
}

static bool read_string(reader *in, ct_text *text)
{
    ct_text_clear(text);
    if (!take(in, '"'))
        return fail(in, "a string");
    for (;;) {
        size_t plain = strcspn(in->at, "\"\\\n");
        ct_text_append(text, in->at, plain);
        in->at += plain;
        if (*in->at != '"' && *in->at != '\\')
            return fail(in, "the end of the string");
        if (*in->at++ == '"')
            return true;
        char decoded;
        if (!read_escape(in, &decoded))
            return false;
        ct_text_append(text, &decoded, 1);
    }
}

/* A number, true, false or null. */
static bool read_word(reader *in, ct_text *text)
{
    ct_text_clear(text);
    in->at += strspn(in->at, " \t\r\n");
    for (; isalnum((unsigned char)*in->at) || (*in->at && strchr("+-.", *in->at)); ++in->at)
        ct_text_append(text, in->at, 1);
    return text->length || fail(in, "a value");
}

static bool read_items(reader *in, bool is_object, item_reader *read_item)
{
    char close = is_object ? '}' : ']';
    if (!take(in, is_object ? '{' : '['))
        return fail(in, is_object ? "an object" : "an array");
    if (take(in, close))
        return true;
    if (++in->depth > MAX_DEPTH)
        return fail(in, "less nesting");
    ct_text key = {0};
    bool good;
    do {
        good = !is_object || (read_string(in, &key) && (take(in, ':') || fail(in, "':'")));
        good = good && read_item(in, ct_text_string(&key));
    } while (good && take(in, ','));
    ct_text_free(&key);
    --in->depth;
    return good && (take(in, close) || fail(in, is_object ? "',' or '}'" : "',' or ']'"));
}

static bool pass_over(reader *in, const char *key)
{
    (void)key;
    in->at += strspn(in->at, " \t\r\n");
    if (*in->at == '{' || *in->at == '[')
        return read_items(in, *in->at == '{', pass_over);
    ct_text ignored = {0};
    bool good = *in->at == '"' ? read_string(in, &ignored) : read_word(in, &ignored);
    ct_text_free(&ignored);
    return good;
}

static bool sees_string(const reader *in)
{
    return in->at[strspn(in->at, " \t\r\n")] == '"';
}

static bool read_case_member(reader *in, const char *key)
{
    if (!strcmp(key, "name"))
        return read_string(in, &in->name);
    if (!strcmp(key, "verdict"))
        return read_string(in, &in->verdict);
    if (!strcmp(key, "replay") && sees_string(in))
        return read_string(in, &in->replay);
    return pass_over(in, key);
}

static bool read_case(reader *in, const char *key)
{
    (void)key;
    ct_text_clear(&in->name);
    ct_text_clear(&in->verdict);
    ct_text_clear(&in->replay);
    if (!read_items(in, true, read_case_member))
        return false;
    if (!in->name.length || !in->verdict.length)
        return fail(in, "a case with a name and a verdict");
    if (strcmp(in->verdict.data, ct_verdict_name(CT_VERDICT_FAILED)) != 0)
        return true;
    ct_text_append(&in->run->failures, in->name.data, in->name.length + 1);
    if (!in->run->first_replay.length)
        ct_text_append(&in->run->first_replay, in->replay.data, in->replay.length);
    return true;
}

static bool read_run_member(reader *in, const char *key)
{
    if (!strcmp(key, "format"))
        return read_string(in, &in->format);
    if (!strcmp(key, "version"))
        return read_word(in, &in->version);
    if (!strcmp(key, "seed"))
        return read_string(in, &in->seed);
    if (!strcmp(key, "flags")) {
        in->run->has_flags = true;
        return read_string(in, &in->run->flags);
    }
    if (strcmp(key, "cases") != 0)
        return pass_over(in, key);
    in->has_cases = true;
    return read_items(in, false, read_case);
}

static bool load(const char *path, ct_text *content)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char block[65536];
    size_t count;
    do {
        count = fread(block, 1, sizeof block, file);
        ct_text_append(content, block, count);
    } while (count == sizeof block && !memchr(block, '\0', count));
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return !error;
}

static void parse(reader *in, const char *path, const ct_text *content, uint64_t *seed,
                  ct_text *error)
{
    in->at = content->data + (strncmp(content->data, "\xef\xbb\xbf", 3) ? 0 : 3);
    if (read_items(in, true, read_run_member)) {
        in->at += strspn(in->at, " \t\r\n");
        if (in->at != content->data + content->length)
            fail(in, "the end of the file");
    }
    size_t line = 1;
    for (const char *at = content->data; at < in->at; ++at)
        line += *at == '\n';
    uint64_t version;
    if (in->expected)
        ct_text_printf(error, "%s:%zu: expected %s", path, line, in->expected);
    else if (strcmp(ct_text_string(&in->format), CT_RESULTS_FORMAT) != 0 || !in->has_cases)
        ct_text_printf(error, "%s: not a result written by --json", path);
    else if (!ct_parse_unsigned(ct_text_string(&in->version), 1, CT_RESULTS_VERSION, &version))
        ct_text_printf(error, "%s: the result has version '%s', and this release reads up to %d",
                       path, ct_text_string(&in->version), CT_RESULTS_VERSION);
    else if (!ct_parse_unsigned(ct_text_string(&in->seed), 0, UINT64_MAX, seed))
        ct_text_printf(error, "%s: the seed is not a number", path);
}

bool ct_read_earlier_run(const char *path, ct_earlier_run *run, ct_text *error)
{
    ct_text content = {0};
    reader in = {.run = run};
    *run = (ct_earlier_run){0};
    if (load(path, &content))
        parse(&in, path, &content, &run->seed, error);
    else
        ct_text_printf(error, "cannot read %s: %s", path, strerror(errno));
    ct_text *const texts[] = {&content, &in.format,  &in.version, &in.seed,
                              &in.name, &in.verdict, &in.replay};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; ++i)
        ct_text_free(texts[i]);
    return !error->length;
}

void ct_earlier_run_free(ct_earlier_run *run)
{
    ct_text_free(&run->failures);
    ct_text_free(&run->flags);
    ct_text_free(&run->first_replay);
}
