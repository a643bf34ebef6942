/* Which lanes of a buffer's host copy are undefined, on a backend that follows undefined values. On
 * any other, none is. The device knows of its own copy; this carries that to the host and back. */
#ifndef CT_BUFFERS_UNDEFINED_H
#define CT_BUFFERS_UNDEFINED_H

#include "support/text.h"

typedef struct ct_storage ct_storage;

typedef enum {
    CT_LANE_DEFINED,
    CT_LANE_NEVER_WRITTEN,
    /* A kernel wrote a value that came from an undefined one. */
    CT_LANE_GARBAGE
} ct_lane_state;

typedef struct {
    /* A ct_lane_state for each lane. It counts only while `may_have_any`. */
    uint8_t *states;
    _Atomic bool may_have_any, may_have_garbage;
    /* Where some of the garbage arose, for when the device no longer knows. */
    ct_text origin;
} ct_undefined_lanes;

void ct_undefined_free(ct_undefined_lanes *lanes);

/* These take a whole buffer, and each follows a change to all of its host copy. */
void ct_undefined_after_poison(ct_storage *storage);
void ct_undefined_after_data(ct_storage *storage);
void ct_undefined_after_download(ct_storage *storage);
void ct_undefined_after_copy(ct_storage *storage, const ct_storage *original);

/* Marks the device's copy of a whole buffer, which has just been set. */
void ct_undefined_after_upload(const ct_storage *storage);

/* The rest take slices too, and count lanes as ct_load does. */

/* Says that the test has stored `count` lanes. */
void ct_undefined_after_store(ct_storage *storage, size_t first, size_t count);

/* Fails the case if one of `count` lanes that the test reads on the host is undefined. */
void ct_undefined_before_read(ct_storage *storage, size_t first, size_t count);

/* The same for a read of all lanes, of which the test may mean to use only those written. */
void ct_undefined_before_reading_all(ct_storage *storage);

/* The state of each lane, or NULL if all are defined. */
const uint8_t *ct_undefined_states(ct_storage *storage);

/* Appends a line with where a lane's garbage arose. */
void ct_undefined_explain(ct_storage *storage, size_t lane, ct_text *text);

#endif
