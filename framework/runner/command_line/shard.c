#include "runner/command_line/shard.h"

#include "support/number.h"

#include <limits.h>
#include <string.h>

typedef struct {
    uint64_t index, count;
} part;

/* A variable that is not set leaves `value` as it was. */
static bool read_variable(const char *name, uint64_t least, uint64_t *value)
{
    const char *text = getenv(name);
    return !text || ct_parse_unsigned(text, least, INT_MAX, value);
}

static bool read_array(part *array)
{
    uint64_t id = 0, first = 0, step = 1;
    if (!getenv("SLURM_ARRAY_TASK_COUNT") || !read_variable("SLURM_ARRAY_TASK_ID", 0, &id) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", 1, &array->count) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", 0, &first) ||
        !read_variable("SLURM_ARRAY_TASK_STEP", 1, &step))
        return false;
    /* An array with gaps, such as 1,2,7, would leave some shard to nobody. */
    uint64_t last = first + (array->count - 1) * step, stated_last = last;
    array->index = (id - first) / step;
    return read_variable("SLURM_ARRAY_TASK_MAX", 0, &stated_last) && stated_last == last &&
           id >= first && id <= last && (id - first) % step == 0;
}

/* A batch script has SLURM_PROCID=0 and the job's SLURM_NTASKS too. Only srun makes a step; Slurm
 * gives its own steps numbers near 2^32. */
static bool has_job_step(void)
{
    uint64_t id;
    if (getenv("SLURM_STEP_ID"))
        return read_variable("SLURM_STEP_ID", 0, &id);
    return getenv("SLURM_STEP_NUM_TASKS") != NULL;
}

static const char *ask_slurm(part *shard)
{
    part array = {0, 1}, task = {0, 1};
    bool in_array = getenv("SLURM_ARRAY_TASK_ID") != NULL;
    if (in_array && !read_array(&array))
        return "I/N where Slurm's SLURM_ARRAY_TASK_ variables are not an evenly spaced range";
    /* An array's batch script is one process, however many tasks it was given. */
    const char *tasks =
        in_array || getenv("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS";
    bool in_step = getenv("SLURM_PROCID") && getenv(tasks);
    if (!in_array && !in_step)
        return "I/N outside Slurm (no SLURM_ARRAY_TASK_ID, or SLURM_PROCID and SLURM_NTASKS)";
    if (in_step && (!read_variable("SLURM_PROCID", 0, &task.index) ||
                    !read_variable(tasks, 1, &task.count) || task.index >= task.count))
        return "I/N where SLURM_PROCID is not a number below Slurm's count of tasks";
    if (in_step && task.count > 1 && !task.index && !has_job_step())
        return "I/N in a batch script with several tasks and no srun (one process would run only "
               "its share of the cases)";
    *shard = (part){array.index * task.count + task.index, array.count * task.count};
    return NULL;
}

static const char *parse_fraction(const char *value, part *shard)
{
    char index[24];
    size_t length = strcspn(value, "/");
    snprintf(index, sizeof index, "%.*s", (int)length, value);
    bool good = value[length] && length < sizeof index &&
                ct_parse_unsigned(value + length + 1, 1, INT_MAX, &shard->count) &&
                ct_parse_unsigned(index, 0, shard->count - 1, &shard->index);
    return good ? NULL : "'auto' or I/N with I from 0 to N - 1";
}

const char *ct_parse_shard(ct_options *options, const char *value)
{
    part shard = {0, 0};
    const char *expected =
        strcmp(value, "auto") ? parse_fraction(value, &shard) : ask_slurm(&shard);
    options->shard_index = shard.index;
    options->shard_count = shard.count;
    return expected;
}
