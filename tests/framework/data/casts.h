#ifndef CASTS_H
#define CASTS_H

/* One row of a kernel's output for each. */
#define SIGNED_TARGETS(X) X(int8_t) X(int16_t) X(int32_t) X(int64_t) X(ct_int128)
#define UNSIGNED_TARGETS(X) X(uint8_t) X(uint16_t) X(uint32_t) X(uint64_t) X(ct_uint128)
#define INTEGER_TARGETS(X) X(bool) X(char) SIGNED_TARGETS(X) UNSIGNED_TARGETS(X)
#define FLOAT_TARGETS(X) X(ct_fp8_e4m3) X(ct_fp8_e5m2) X(ct_half) X(ct_bfloat16) X(float) X(double)

#endif
