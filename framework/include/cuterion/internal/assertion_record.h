/* What a failed ct_assert leaves for the host. No name here can be an axis's. */
#ifndef CUTERION_INTERNAL_ASSERTION_RECORD_H
#define CUTERION_INTERNAL_ASSERTION_RECORD_H

enum { CT_SHOWN_SIGNED_, CT_SHOWN_UNSIGNED_, CT_SHOWN_FLOAT_, CT_SHOWN_DOUBLE_, CT_SHOWN_POINTER_ };

/* An operand. A float has the bits of its double. */
typedef struct ct_shown_ {
    long long kind_;
    unsigned long long bits_;
} ct_shown_;

/* A thread in its block, or a block in its grid. */
typedef struct ct_index_ {
    unsigned along_[3], size_[3];
} ct_index_;

/* Starts as zeros. */
typedef struct ct_assertion_ {
    /* How many threads failed. The rest is of the first. */
    unsigned long long count_;
    ct_shown_ left_, right_;
    ct_index_ thread_, block_;
    int line_;
    /* The relation is "" for a lone condition. */
    char relation_[4], text_[256], file_[512];
} ct_assertion_;

#endif
