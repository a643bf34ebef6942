#include "sim/suspect.h"

#include <inttypes.h>
#include <stdio.h>

void ct_sim_note_suspect(ct_sim_suspect *suspect, uint64_t launch_number, uint64_t block_number,
                         uint32_t thread)
{
    if (!suspect || suspect->is_named)
        return;
    char launch[32] = "";
    if (launch_number)
        snprintf(launch, sizeof launch, ",launch=%" PRIu64, launch_number);
    snprintf(suspect->choice, sizeof suspect->choice, "block=%" PRIu64 ",thread=%hu%s",
             block_number, (unsigned short)thread, launch);
    suspect->is_named = true;
}

const char *ct_sim_take_suspect(ct_sim_suspect *suspect)
{
    const char *taken = suspect->is_named ? suspect->choice : "";
    suspect->is_named = false;
    return taken;
}
