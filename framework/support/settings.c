#include "support/settings.h"

ct_settings ct_run_settings = {.seed = CT_DEFAULT_SEED, .repeat = 1};

const char *ct_schedule_name(ct_schedule schedule)
{
    static const char *const names[] = {"mixed", "forward", "reverse", "seeded"};
    return names[schedule];
}
