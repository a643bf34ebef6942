#include "support/settings.h"

ct_settings ct_run_settings = {.seed = CT_DEFAULT_SEED, .repeat = 1};
