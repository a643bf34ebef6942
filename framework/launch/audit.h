/* What a launch may not do to a buffer: write beside it or in its gaps, or change a part that it
 * was not given to write. */
#ifndef CT_LAUNCH_AUDIT_H
#define CT_LAUNCH_AUDIT_H

#include "buffers/storage.h"
#include "support/text.h"

/* Some bytes of a buffer, in the order of its indices. */
typedef struct {
    size_t begin, end;
    uint64_t checksum, later_checksum;
} ct_stretch;

typedef struct {
    /* The parameter's. */
    const char *name;
    /* A whole buffer; and from the first to the last of the elements that the launch was given. */
    ct_storage *storage;
    size_t first_given, end_given;
    bool may_change;
    /* What must stay as it is. */
    ct_stretch *kept;
    size_t kept_count;
    /* The guard zones after the launch, with a small buffer's contents between them. */
    char *image;
} ct_audit;

/* Adds the buffer, or a slice of it, to what the launch is given. */
void ct_audit_give(ct_audit *audit, const ct_storage *part, bool may_change);

/* In this order: once the buffer is on the device, after the launch, and after ct_backend_finish.
 */
void ct_audit_prepare(ct_audit *audit);
void ct_audit_collect(ct_audit *audit);
/* Describes what it finds in `complaint`, and leaves the buffer's copies in step. */
void ct_audit_judge(ct_audit *audit, const char *kernel, ct_text *complaint);

#endif
