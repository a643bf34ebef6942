/* Runs the patterns on the simulator, and holds its counts to Nsight Compute's in h100.txt. */
#include "patterns.h"

#include "sim/device/device.h"

#include <inttypes.h>
#include <stdio.h>

enum { REQUESTS, SECTORS, LOCAL_SECTORS, WAVEFRONTS, CONFLICTS, COUNT };

static FILE *answers;
static int launch_count, failure_count;

static ct_sim_tally *tally(void)
{
    return &ct_sim_device_checks()->traffic.tallies[CT_SIM_FOR_ASSERTION];
}

static void take_counts(uint64_t counts[COUNT])
{
    const ct_traffic traffic = ct_sim_close_tally(tally());
    for (const ct_line_traffic *line = traffic.lines; line < traffic.lines + traffic.line_count;
         ++line) {
        counts[REQUESTS] += line->memory == CT_GLOBAL_MEMORY ? line->counts.requests : 0;
        counts[line->memory == CT_LOCAL_MEMORY ? LOCAL_SECTORS : SECTORS] += line->counts.sectors;
        counts[WAVEFRONTS] += line->counts.wavefronts;
        counts[CONFLICTS] += line->counts.conflicts;
    }
    ct_sim_reset_tally(tally());
    tally()->is_on = true;
}

/* A cp.async costs a GPU more where its source and its destination are laid out differently, and
 * the simulator counts each side by itself. There the counts are held to be no more than the GPU's,
 * but for the conflicts of a .cg copy, which the GPU pays for in sectors instead. */
static bool agrees(const char *label, int metric, uint64_t simulated, uint64_t measured)
{
    const bool is_copy = strstr(label, "copy_async"),
               is_even = !strcmp(strstr(label, " at ") ?: "", " at lane");
    const bool gathers = strstr(label, ", true, "), skips_l1 = strstr(label, "true>");
    if (!is_copy || is_even || metric == REQUESTS || (!gathers && !skips_l1))
        return simulated == measured;
    if (skips_l1 && !gathers)
        return true;
    return metric == SECTORS && !skips_l1 ? simulated == measured : simulated <= measured;
}

static void compare(const char *label, int status)
{
    uint64_t counts[COUNT] = {0};
    take_counts(counts);
    char line[512] = "#", *at = line;
    while (line[0] == '#' && fgets(line, sizeof line, answers))
        line[strcspn(line, "\n")] = '\0';
    bool is_right = !status;
    for (int metric = 0; metric < COUNT; ++metric)
        is_right &= agrees(label, metric, counts[metric], strtoull(at, &at, 10));
    is_right &= strcmp(at + strspn(at, " "), label) == 0;
    printf("%s %d - %s\n", is_right ? "ok" : "not ok", ++launch_count, label);
    if (is_right)
        return;
    printf("# measured: %s\n# simulated:", line);
    for (int metric = 0; metric < COUNT; ++metric)
        printf(" %" PRIu64, counts[metric]);
    printf("\n");
    ++failure_count;
}

int main(int argc, char **argv)
{
    answers = argc == 2 ? fopen(argv[1], "re") : NULL;
    if (!answers) {
        fprintf(stderr, "usage: %s h100.txt\n", argv[0]);
        return 2;
    }
    /* The patterns race, and read what nothing wrote. */
    setenv("CT_SIM_UNCHECKED", "all", 1);
    tally()->is_on = true;
    run_patterns(compare);
    printf("1..%d\n", launch_count);
    fclose(answers);
    return failure_count != 0;
}
