/* Compares pieces of an access with the records of earlier ones, and records them. */
#ifndef CT_SIM_CHECKS_RACES_HISTORY_H
#define CT_SIM_CHECKS_RACES_HISTORY_H

#include "sim/checks/races/detector.h"

/* Bytes within one line, and who touches them. */
typedef struct {
    uint64_t begin, end;
    ct_sim_record record;
} ct_sim_piece_of_line;

static inline ct_sim_piece_of_line ct_sim_piece_for(const ct_sim_visit *self, ct_sim_record common,
                                                    unsigned lane, uint64_t begin, uint64_t end)
{
    return (ct_sim_piece_of_line){
        begin, end, ct_sim_with_thread(common, begin, self->warp * CT_SIM_WARP + lane)};
}

/* It may span lines. */
void ct_sim_visit_range(const ct_sim_visit *restrict self, uint64_t begin, uint64_t end,
                        ct_sim_record record);

/* For an update that has observed every access of its class, and so replaces them all. */
void ct_sim_supersede(const ct_sim_visit *self, ct_sim_piece_of_line part);

/* Of neighbours that read one address, the first and the last stand for those between, unless
 * something orders only some lanes. */
void ct_sim_visit_between(const ct_sim_visit *self, ct_sim_piece_of_line part, uint32_t lanes);

#endif
