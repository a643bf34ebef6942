/* Every type that Cuterion brings, and the groups that tests use as axes.
 *
 * To add a type, declare it and put it in a group. Nothing else changes: its generation,
 * comparison, printing, limits and operators follow from its fields. A project does the same in a
 * header of its own. Case names show a type without its `ct_`. */
#ifndef CUTERION_TYPE_LIST_H
#define CUTERION_TYPE_LIST_H

#include <cuterion/narrow_floats.h>
#include <cuterion/types.h>

/* clang-format off */

/* A file that has included the toolkit's vector types keeps those. */
#if !defined(__VECTOR_TYPES_H__) || defined(CT_SCANNING_) || defined(CT_STAMPED_)
CT_CUDA_STRUCT(char2,      char2,      _Alignas(2) int8_t x; int8_t y;);
CT_CUDA_STRUCT(uchar3,     uchar3,     uint8_t x, y, z;);
CT_CUDA_STRUCT(uchar4,     uchar4,     _Alignas(4) uint8_t x; uint8_t y, z, w;);
CT_CUDA_STRUCT(short2,     short2,     _Alignas(4) int16_t x; int16_t y;);
CT_CUDA_STRUCT(int2,       int2,       _Alignas(8) int32_t x; int32_t y;);
CT_CUDA_STRUCT(int3,       int3,       int32_t x, y, z;);
CT_CUDA_STRUCT(uint4,      uint4,      _Alignas(16) uint32_t x; uint32_t y, z, w;);
CT_CUDA_STRUCT(ulonglong4, ulonglong4, _Alignas(16) uint64_t x; uint64_t y, z, w;);
CT_CUDA_STRUCT(float2,     float2,     _Alignas(8) float x; float y;);
CT_CUDA_STRUCT(float3,     float3,     float x, y, z;);
CT_CUDA_STRUCT(float4,     float4,     _Alignas(16) float x; float y, z, w;);
CT_CUDA_STRUCT(double2,    double2,    _Alignas(16) double x; double y;);
#endif

/** Pairs of narrow floats. */
CT_CUDA_STRUCT(ct_half2,     __half2,        _Alignas(4) ct_half x; ct_half y;);
CT_CUDA_STRUCT(ct_bfloat162, __nv_bfloat162, _Alignas(4) ct_bfloat16 x; ct_bfloat16 y;);

/** Complex numbers, laid out as cuda::std::complex. */
CT_STRUCT(ct_complex_half,     _Alignas(4) ct_half re; ct_half im;);
CT_STRUCT(ct_complex_bfloat16, _Alignas(4) ct_bfloat16 re; ct_bfloat16 im;);
CT_STRUCT(ct_complex_float,    _Alignas(8) float re; float im;);
CT_STRUCT(ct_complex_double,   _Alignas(16) double re; double im;);

/** Structs with two fields, with padding, with a large alignment, and of 1 KB. */
CT_STRUCT(ct_key_value,    uint64_t key, value;);
CT_STRUCT(ct_padded,       uint8_t tag; double weight; int16_t count;);
CT_STRUCT(ct_over_aligned, _Alignas(64) int32_t id; float weight;);
CT_STRUCT(ct_huge,         uint32_t words[256];);

/** The groups, for CT_AXIS. */
#define CT_SIGNED(X)   X(int8_t) X(int16_t) X(int32_t) X(int64_t) X(ct_int128)
#define CT_UNSIGNED(X) X(uint8_t) X(uint16_t) X(uint32_t) X(uint64_t) X(ct_uint128)
#define CT_INTEGERS(X) X(char) CT_SIGNED(X) CT_UNSIGNED(X)
#define CT_FLOATS(X)   X(ct_fp8_e4m3) X(ct_fp8_e5m2) X(ct_half) X(ct_bfloat16) X(float) X(double)
#define CT_VECTORS(X)  X(char2) X(uchar3) X(uchar4) X(short2) X(int2) X(int3) X(uint4) \
                       X(ulonglong4) X(ct_half2) X(ct_bfloat162) X(float2) X(float3) X(float4) \
                       X(double2)
#define CT_COMPLEX(X)  X(ct_complex_half) X(ct_complex_bfloat16) X(ct_complex_float) \
                       X(ct_complex_double)
#define CT_STRUCTS(X)  X(ct_key_value) X(ct_padded) X(ct_over_aligned) X(ct_huge)

/** Every type that has a sum, and those with `bool`. */
#define CT_SUMMABLE(X) CT_INTEGERS(X) CT_FLOATS(X) CT_VECTORS(X) CT_COMPLEX(X) CT_STRUCTS(X)
#define CT_ALL(X)      X(bool) CT_SUMMABLE(X)

/* clang-format on */

#include <cuterion/vector_list.h>

#endif
