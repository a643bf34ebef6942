/* Joins the PTX of units that were compiled with -rdc into the text of one module. */
#ifndef CT_SIM_FRONTS_LINK_H
#define CT_SIM_FRONTS_LINK_H

#include "sim/table.h"
#include "support/text.h"

/* Starts as {0}. */
typedef struct {
    ct_text text;
    /* The names that units have defined so far, and the numbers that their files have taken. */
    ct_sim_table defined;
    uint32_t file_count, unit_count;
} ct_link;

/* The unit's text must outlive `defined`. What is malformed in it is left for the reader to find.
 */
void ct_link_add(ct_link *link, const char *ptx, size_t length);

#endif
