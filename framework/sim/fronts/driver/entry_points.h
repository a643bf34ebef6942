/* What complete.py reads from the toolkit's headers for the driver's front. */
#ifndef CT_SIM_FRONTS_DRIVER_ENTRY_POINTS_H
#define CT_SIM_FRONTS_DRIVER_ENTRY_POINTS_H

typedef struct {
    /* With no suffix; and the release that brought this form of it, such as 3020. */
    const char *name;
    int version;
    /* One call twice, unless it has a form for the per-thread default stream. */
    void (*legacy)(void), (*per_thread)(void);
} ct_driver_entry_point;

/* The forms of each name, oldest first, and then a NULL name. */
extern const ct_driver_entry_point ct_driver_entry_points[];

/* NULL for a number that is no CUresult. */
const char *ct_driver_error_name(int error);

#endif
