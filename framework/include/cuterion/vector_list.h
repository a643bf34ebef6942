/* The rest of CUDA's vector types. They are apart from <cuterion/type_list.h>, as a project may
 * have declared some of them for itself. */
#ifndef CUTERION_VECTOR_LIST_H
#define CUTERION_VECTOR_LIST_H

#include <cuterion/type_list.h>

/* clang-format off */

#if !defined(__VECTOR_TYPES_H__) || defined(CT_SCANNING_) || defined(CT_STAMPED_)
CT_CUDA_STRUCT(char1,      char1,      int8_t x;);
CT_CUDA_STRUCT(char3,      char3,      int8_t x, y, z;);
CT_CUDA_STRUCT(char4,      char4,      _Alignas(4) int8_t x; int8_t y, z, w;);
CT_CUDA_STRUCT(uchar1,     uchar1,     uint8_t x;);
CT_CUDA_STRUCT(uchar2,     uchar2,     _Alignas(2) uint8_t x; uint8_t y;);
CT_CUDA_STRUCT(short1,     short1,     int16_t x;);
CT_CUDA_STRUCT(short3,     short3,     int16_t x, y, z;);
CT_CUDA_STRUCT(short4,     short4,     _Alignas(8) int16_t x; int16_t y, z, w;);
CT_CUDA_STRUCT(ushort1,    ushort1,    uint16_t x;);
CT_CUDA_STRUCT(ushort2,    ushort2,    _Alignas(4) uint16_t x; uint16_t y;);
CT_CUDA_STRUCT(ushort3,    ushort3,    uint16_t x, y, z;);
CT_CUDA_STRUCT(ushort4,    ushort4,    _Alignas(8) uint16_t x; uint16_t y, z, w;);
CT_CUDA_STRUCT(int1,       int1,       int32_t x;);
CT_CUDA_STRUCT(int4,       int4,       _Alignas(16) int32_t x; int32_t y, z, w;);
CT_CUDA_STRUCT(uint1,      uint1,      uint32_t x;);
CT_CUDA_STRUCT(uint2,      uint2,      _Alignas(8) uint32_t x; uint32_t y;);
CT_CUDA_STRUCT(uint3,      uint3,      uint32_t x, y, z;);
CT_CUDA_STRUCT(long1,      long1,      int64_t x;);
CT_CUDA_STRUCT(long2,      long2,      _Alignas(16) int64_t x; int64_t y;);
CT_CUDA_STRUCT(long3,      long3,      int64_t x, y, z;);
CT_CUDA_STRUCT(long4,      long4,      _Alignas(16) int64_t x; int64_t y, z, w;);
CT_CUDA_STRUCT(ulong1,     ulong1,     uint64_t x;);
CT_CUDA_STRUCT(ulong2,     ulong2,     _Alignas(16) uint64_t x; uint64_t y;);
CT_CUDA_STRUCT(ulong3,     ulong3,     uint64_t x, y, z;);
CT_CUDA_STRUCT(ulong4,     ulong4,     _Alignas(16) uint64_t x; uint64_t y, z, w;);
CT_CUDA_STRUCT(longlong1,  longlong1,  int64_t x;);
CT_CUDA_STRUCT(longlong2,  longlong2,  _Alignas(16) int64_t x; int64_t y;);
CT_CUDA_STRUCT(longlong3,  longlong3,  int64_t x, y, z;);
CT_CUDA_STRUCT(longlong4,  longlong4,  _Alignas(16) int64_t x; int64_t y, z, w;);
CT_CUDA_STRUCT(ulonglong1, ulonglong1, uint64_t x;);
CT_CUDA_STRUCT(ulonglong2, ulonglong2, _Alignas(16) uint64_t x; uint64_t y;);
CT_CUDA_STRUCT(ulonglong3, ulonglong3, uint64_t x, y, z;);
CT_CUDA_STRUCT(float1,     float1,     float x;);
CT_CUDA_STRUCT(double1,    double1,    double x;);
CT_CUDA_STRUCT(double3,    double3,    double x, y, z;);
CT_CUDA_STRUCT(double4,    double4,    _Alignas(16) double x; double y, z, w;);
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
