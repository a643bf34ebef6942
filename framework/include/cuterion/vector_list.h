/* The rest of CUDA's vector types, which <cuterion/type_list.h> brings. A test file gets those that
 * it names and does not declare for itself, so the others cost it no time. */
#ifndef CUTERION_VECTOR_LIST_H
#define CUTERION_VECTOR_LIST_H

#include <cuterion/type_list.h>

#if defined(CT_SCANNING_)
#define CT_VECTOR_(name, ...) \
    ct_scan_vector_(__FILE__, __LINE__, name, "", name, #name, __VA_ARGS__)
#elif defined(CT_STAMPED_)
#define CT_VECTOR_(name, ...) CT_VECTOR_##name##_
#else
#define CT_VECTOR_(name, ...) CT_CUDA_STRUCT(name, name, __VA_ARGS__)
#endif

/* clang-format off */

#if !defined(__VECTOR_TYPES_H__) || defined(CT_SCANNING_) || defined(CT_STAMPED_)
CT_VECTOR_(char1,          int8_t x;);
CT_VECTOR_(char3,          int8_t x, y, z;);
CT_VECTOR_(char4,          _Alignas(4) int8_t x; int8_t y, z, w;);
CT_VECTOR_(uchar1,         uint8_t x;);
CT_VECTOR_(uchar2,         _Alignas(2) uint8_t x; uint8_t y;);
CT_VECTOR_(short1,         int16_t x;);
CT_VECTOR_(short3,         int16_t x, y, z;);
CT_VECTOR_(short4,         _Alignas(8) int16_t x; int16_t y, z, w;);
CT_VECTOR_(ushort1,        uint16_t x;);
CT_VECTOR_(ushort2,        _Alignas(4) uint16_t x; uint16_t y;);
CT_VECTOR_(ushort3,        uint16_t x, y, z;);
CT_VECTOR_(ushort4,        _Alignas(8) uint16_t x; uint16_t y, z, w;);
CT_VECTOR_(int1,           int32_t x;);
CT_VECTOR_(int4,           _Alignas(16) int32_t x; int32_t y, z, w;);
CT_VECTOR_(uint1,          uint32_t x;);
CT_VECTOR_(uint2,          _Alignas(8) uint32_t x; uint32_t y;);
CT_VECTOR_(uint3,          uint32_t x, y, z;);
CT_VECTOR_(long1,          int64_t x;);
CT_VECTOR_(long2,          _Alignas(16) int64_t x; int64_t y;);
CT_VECTOR_(long3,          int64_t x, y, z;);
CT_VECTOR_(long4,          _Alignas(16) int64_t x; int64_t y, z, w;);
CT_VECTOR_(ulong1,         uint64_t x;);
CT_VECTOR_(ulong2,         _Alignas(16) uint64_t x; uint64_t y;);
CT_VECTOR_(ulong3,         uint64_t x, y, z;);
CT_VECTOR_(ulong4,         _Alignas(16) uint64_t x; uint64_t y, z, w;);
CT_VECTOR_(longlong1,      int64_t x;);
CT_VECTOR_(longlong2,      _Alignas(16) int64_t x; int64_t y;);
CT_VECTOR_(longlong3,      int64_t x, y, z;);
CT_VECTOR_(longlong4,      _Alignas(16) int64_t x; int64_t y, z, w;);
CT_VECTOR_(ulonglong1,     uint64_t x;);
CT_VECTOR_(ulonglong2,     _Alignas(16) uint64_t x; uint64_t y;);
CT_VECTOR_(ulonglong3,     uint64_t x, y, z;);
CT_VECTOR_(float1,         float x;);
CT_VECTOR_(double1,        double x;);
CT_VECTOR_(double3,        double x, y, z;);
CT_VECTOR_(double4,        _Alignas(16) double x; double y, z, w;);

/* These came with CUDA 13. */
CT_VECTOR_(long4_16a,      _Alignas(16) int64_t x; int64_t y, z, w;);
CT_VECTOR_(long4_32a,      _Alignas(32) int64_t x; int64_t y, z, w;);
CT_VECTOR_(ulong4_16a,     _Alignas(16) uint64_t x; uint64_t y, z, w;);
CT_VECTOR_(ulong4_32a,     _Alignas(32) uint64_t x; uint64_t y, z, w;);
CT_VECTOR_(longlong4_16a,  _Alignas(16) int64_t x; int64_t y, z, w;);
CT_VECTOR_(longlong4_32a,  _Alignas(32) int64_t x; int64_t y, z, w;);
CT_VECTOR_(ulonglong4_16a, _Alignas(16) uint64_t x; uint64_t y, z, w;);
CT_VECTOR_(ulonglong4_32a, _Alignas(32) uint64_t x; uint64_t y, z, w;);
CT_VECTOR_(double4_16a,    _Alignas(16) double x; double y, z, w;);
CT_VECTOR_(double4_32a,    _Alignas(32) double x; double y, z, w;);
#endif

/** All 48 of CUDA's vector types: `CT_AXIS(T, CT_ALL_VECTORS)`. */
#define CT_ALL_VECTORS(X) \
    X(char1) X(char2) X(char3) X(char4) \
    X(uchar1) X(uchar2) X(uchar3) X(uchar4) \
    X(short1) X(short2) X(short3) X(short4) \
    X(ushort1) X(ushort2) X(ushort3) X(ushort4) \
    X(int1) X(int2) X(int3) X(int4) \
    X(uint1) X(uint2) X(uint3) X(uint4) \
    X(long1) X(long2) X(long3) X(long4) \
    X(ulong1) X(ulong2) X(ulong3) X(ulong4) \
    X(longlong1) X(longlong2) X(longlong3) X(longlong4) \
    X(ulonglong1) X(ulonglong2) X(ulonglong3) X(ulonglong4) \
    X(float1) X(float2) X(float3) X(float4) \
    X(double1) X(double2) X(double3) X(double4)

/* clang-format on */

#endif
