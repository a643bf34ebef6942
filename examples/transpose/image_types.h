/* This project's types. A new one needs its fields here and a place in a list, and nothing else. */
#ifndef IMAGE_TYPES_H
#define IMAGE_TYPES_H

#include <cuterion/type_list.h>

CT_STRUCT(pixel, uchar3 color; float depth; uint16_t layers[2];);

#define IMAGE_TYPES(X) X(uint8_t) X(float) X(float4) X(pixel)

#endif
