/* How near a check came to failing. Plain data, so that it can be copied between processes. */
#ifndef CT_SUPPORT_BOUND_SHARE_H
#define CT_SUPPORT_BOUND_SHARE_H

typedef struct {
    char file[256];
    int line;
    /* The check's first argument, as it was written. */
    char subject[64];
    /* The worst error over the error allowed there; above 1 the check has failed. */
    double share;
} ct_bound_share;

#endif
