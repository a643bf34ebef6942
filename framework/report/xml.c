/* JUnit XML: one <testsuite> for the run, with each case's suite as its class name. It
 * keeps to junit-10.xsd of Jenkins's xUnit plugin, which refuses any attribute it does not know. */
#include "report/escape.h"
#include "report/results.h"

#include <inttypes.h>
#include <string.h>

static void write_attribute(FILE *file, const char *name, const char *value, size_t length)
{
    fprintf(file, " %s=\"", name);
    ct_write_escaped(file, CT_ESCAPE_XML_ATTRIBUTE, value, length);
    fputc('"', file);
}

static void write_property(FILE *file, const char *name, const char *value)
{
    fprintf(file, "<property name=\"%s\"", name);
    write_attribute(file, "value", value, strlen(value));
    fputs("/>", file);
}

/* An element whose message is the first line of its text. */
static void write_element(FILE *file, const char *element, const char *text)
{
    fprintf(file, "<%s", element);
    write_attribute(file, "message", text, strcspn(text, "\n"));
    fputc('>', file);
    ct_write_escaped(file, CT_ESCAPE_XML_TEXT, text, strlen(text));
    fprintf(file, "</%s>", element);
}

static void write_notes(FILE *file, const ct_text *notes)
{
    fputs("<system-out>", file);
    for (const char *note = NULL; (note = ct_next_string(notes, note));) {
        ct_write_escaped(file, CT_ESCAPE_XML_TEXT, note, strlen(note));
        fputc('\n', file);
    }
    fputs("</system-out>", file);
}

static void write_case(FILE *file, const ct_result *result)
{
    const ct_details *details = ct_result_details(result);
    fputs("<testcase", file);
    write_attribute(file, "classname", result->name, strcspn(result->name, "/"));
    write_attribute(file, "name", result->name, strlen(result->name));
    fprintf(file, " time=\"%.6f\">", result->seconds);
    ct_text text = {0};
    if (result->verdict == CT_VERDICT_KNOWN_FAILURE)
        ct_text_printf(&text, "known failure: ");
    ct_result_describe(result, &text);
    if (result->verdict == CT_VERDICT_FAILED) {
        ct_text_printf(&text, "\nreplay: %s", ct_text_string(&details->replay));
        write_element(file, "failure", ct_text_string(&text));
    } else if (result->verdict != CT_VERDICT_PASSED) {
        write_element(file, "skipped", ct_text_string(&text));
    }
    ct_text_free(&text);
    if (details->notes.length)
        write_notes(file, &details->notes);
    fputs("</testcase>\n", file);
}

static void write_totals(FILE *file, const ct_results *results)
{
    const size_t *totals = results->totals;
    int errors = results->problems.length != 0;
    write_attribute(file, "name", results->executable, strlen(results->executable));
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"%d\" time=\"%.3f\"",
            ct_results_finished(results) + (size_t)errors, totals[CT_VERDICT_FAILED], errors,
            results->seconds);
}

void ct_write_xml(FILE *file, const ct_results *results)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", file);
    write_totals(file, results);
    fputs(">\n<testsuite", file);
    write_totals(file, results);
    fprintf(file, " skipped=\"%zu\">\n",
            results->totals[CT_VERDICT_SKIPPED] + results->totals[CT_VERDICT_KNOWN_FAILURE]);
    fprintf(file, "<properties><property name=\"seed\" value=\"%" PRIu64 "\"/>", results->seed);
    write_property(file, "backend", results->backend);
    write_property(file, "device", results->device);
    fputs("</properties>\n", file);
    for (size_t i = 0; i < results->count; ++i)
        if (results->cases[i].verdict != CT_VERDICT_NONE)
            write_case(file, &results->cases[i]);
    /* JUnit's readers see only errors that are inside a test case. */
    if (results->problems.length) {
        fputs("<testcase classname=\"cuterion\" name=\"the run\">", file);
        write_element(file, "error", results->problems.data);
        fputs("</testcase>\n", file);
    }
    fputs("</testsuite>\n</testsuites>\n", file);
}
