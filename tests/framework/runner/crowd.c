/* Very many cases. The tables are made when the program starts, which keeps the build quick. */
#include <cuterion/cuterion.h>
#include <cuterion/internal/registry.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MIXED_COUNT = 10000, FLAT_COUNT = 100000 };

static volatile bool goes_deeper = true;

static int overflow_stack(int depth)
{
    volatile char frame[1 << 16];
    frame[0] = (char)depth;
    return goes_deeper ? overflow_stack(depth + 1) + frame[0] : 0;
}

/* One in a hundred dies, and so that neighbours are tested too, they die in pairs. */
static void run_mixed(const void *axes)
{
    int number = *(const int *)axes;
    if (number % 200 < 2) {
        switch ((number / 200 + number % 2) % 25) {
        case 0:
            pause();
            break;
        case 1 ... 6:
            exit(0);
        case 7 ... 12:
            abort();
        case 13 ... 18:
            overflow_stack(0);
            break;
        default:
            raise(SIGKILL);
        }
    }
    cr_log_info("%d", number);
    cr_assert_neq(number % 200, 2);
}

static long resident_kilobytes(void)
{
    char line[128] = "", *end;
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    strtol(line, &end, 10);
    return strtol(end, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static void run_flat(const void *axes)
{
    int number = *(const int *)axes;
    CT_FOR_SEEDS(seed, 1) {
        ct_capture("number", "%d", number);
        cr_assert_not_null(ct_alloc(CT_TYPE(int32_t), 64));
    }
    if (number == FLAT_COUNT / 10 || number == FLAT_COUNT - 1)
        cr_log_info("%d %ld", (int)getpid(), resident_kilobytes());
    if (number % 10 == 5)
        cr_skip_test("so that leaving early is covered too");
}

typedef struct {
    int number;
    char suffix[12];
} combination;

static void fill(ct_case_ *cases, const combination *combinations, int count, ct_body_ *body)
{
    for (int i = 0; i < count; ++i)
        cases[i] = (ct_case_){combinations[i].suffix, &combinations[i].number, .body = body};
}

__attribute__((constructor)) static void register_tests(void)
{
    static combination combinations[FLAT_COUNT];
    static ct_case_ mixed[MIXED_COUNT], flat[FLAT_COUNT];
    static ct_test_ tests[] = {
        {"crowd", "mixed", "", {__FILE__, __LINE__}, .timeout = 1, .cases = mixed, MIXED_COUNT},
        {"crowd", "flat", "", {__FILE__, __LINE__}, .cases = flat, FLAT_COUNT}};
    for (int i = 0; i < FLAT_COUNT; ++i) {
        combinations[i].number = i;
        snprintf(combinations[i].suffix, sizeof combinations[i].suffix, ",n=%d", i);
    }
    fill(mixed, combinations, MIXED_COUNT, run_mixed);
    fill(flat, combinations, FLAT_COUNT, run_flat);
    ct_register_(&tests[0]);
    ct_register_(&tests[1]);
}
