#include <cuterion/cuterion.h>

CT_KERNEL(move, "views.inl", const float *in, int in_step, float *out, int first, int out_step,
          int count);
CT_KERNEL(number_rows, "views.inl", float **rows, int length);

#define FLOAT CT_TYPE(float)

/* Too many floats to travel whole. */
enum { MANY = 50000 };
