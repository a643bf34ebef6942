/* What a launch may not do to a buffer: write beside it, or change it if it is an input. */
#ifndef CT_LAUNCH_AUDIT_H
#define CT_LAUNCH_AUDIT_H

#include "buffers/storage.h"
#include "support/text.h"

typedef struct {
    /* The parameter's. */
    const char *name;
    ct_storage *storage;
    bool may_change;
    /* The guard zones after the launch, with a small buffer's contents between them. */
    char *image;
    uint64_t checksum;
} ct_audit;

/* In this order: once the buffer is on the device, after the launch, and after ct_backend_finish.
 */
void ct_audit_prepare(ct_audit *audit);
void ct_audit_collect(ct_audit *audit);
/* Describes what it finds in `complaint`, and leaves the buffer's copies in step. */
void ct_audit_judge(ct_audit *audit, const char *kernel, ct_text *complaint);

#endif
