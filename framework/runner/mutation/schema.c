#include "runner/mutation/schema.h"

#include "report/escape.h"
#include "runner/mutation/wording.h"

#include <cuterion/version.h>

#include <stdlib.h>
#include <string.h>

/* Viewers colour a score by these. */
enum { GOOD_SCORE = 95, POOR_SCORE = 80 };

static void write_string(FILE *file, const char *before, const char *text)
{
    fprintf(file, "%s\"", before);
    ct_write_escaped(file, CT_ESCAPE_JSON, text, strlen(text));
    fputc('"', file);
}

static void begin_file(FILE *file, const char *path)
{
    char *source = NULL;
    FILE *in = fopen(path, "re");
    const bool has_source = in && getdelim(&source, &(size_t){0}, '\0', in) > 0;
    if (in)
        fclose(in);
    write_string(file, "\n", path);
    write_string(file, ": {\"language\": \"cpp\", \"source\": ", has_source ? source : "");
    fputs(", \"mutants\": [", file);
    free(source);
}

static void write_mutant(FILE *file, const ct_campaign *campaign, const ct_candidate *candidate)
{
    static const char *const statuses[] = {
        [CT_FATE_ACCEPTED] = "Survived", [CT_FATE_MASKED] = "Survived",
        [CT_FATE_SAME] = "Survived",     [CT_FATE_UNREACHED] = "NoCoverage",
        [CT_FATE_KILLED] = "Killed",     [CT_FATE_EXCUSED] = "Ignored"};
    static const char *const survivals[CT_FATE_COUNT] = {
        [CT_FATE_ACCEPTED] = "accepted", [CT_FATE_MASKED] = "masked", [CT_FATE_SAME] = "same"};
    const ct_mutant *mutant = &candidate->mutant;
    ct_text reason = {0};
    ct_explain_fate(&reason, campaign, candidate);
    write_string(file, "\n{\"id\": ", candidate->name.data);
    write_string(file, ", \"mutatorName\": ", ct_mutator_name(mutant->mutator));
    write_string(file, ", \"description\": ", mutant->change);
    write_string(file, ", \"status\": ", statuses[candidate->fate]);
    write_string(file, ", \"statusReason\": ", reason.data);
    if (survivals[candidate->fate])
        write_string(file, ", \"survival\": ", survivals[candidate->fate]);
    fprintf(file,
            ", \"location\": {\"start\": {\"line\": %d, \"column\": %d}, "
            "\"end\": {\"line\": %d, \"column\": %d}}}",
            mutant->line, mutant->column, mutant->end_line, mutant->end_column);
    ct_text_free(&reason);
}

void ct_write_mutation_report(FILE *file, const ct_campaign *campaign)
{
    fprintf(file,
            "{\"schemaVersion\": \"2\", \"thresholds\": {\"high\": %d, \"low\": %d}, "
            "\"framework\": {\"name\": \"Cuterion\", \"version\": \"%s\"}, \"files\": {",
            GOOD_SCORE, POOR_SCORE, CT_VERSION);
    for (size_t index = 0; index < campaign->count; ++index) {
        const ct_candidate *candidate = &campaign->candidates[index];
        const bool begins =
            !index || strcmp(candidate[-1].mutant.file, candidate->mutant.file) != 0;
        fputs(!index ? "" : begins ? "]}," : ",", file);
        if (begins)
            begin_file(file, candidate->mutant.file);
        write_mutant(file, campaign, candidate);
    }
    fputs(campaign->count ? "]}\n}}\n" : "}}\n", file);
}
