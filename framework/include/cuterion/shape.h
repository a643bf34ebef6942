/* Buffers as matrices and tensors. Indices always count in row-major order with no gaps: strides
 * only say where kernels find the elements. So one reference serves every layout, and a generator
 * gives the same matrix in each. */
#ifndef CUTERION_SHAPE_H
#define CUTERION_SHAPE_H

#include <cuterion/buffer.h>
#include <cuterion/loops.h>

CT_BEGIN_C_

/** Gives a buffer from 1 to 4 sizes, whose product is its count, and row-major strides with no
 * gaps. Failures and dumps then use coordinates. Returns the buffer.
 *
 *     ct_buffer *a = ct_shape(ct_random(p->T, rows * columns), rows, columns);
 */
#define ct_shape(buffer, ...) CT_CALL_(ct_shape_(buffer, CT_SIZE_LIST_(__VA_ARGS__)))

/** Sets a stride for each dimension, in elements; no two elements may share a place. The gaps are
 * guard zones, and in an input they hold poison. Returns the buffer.
 *
 *     ct_strides(a, leading_dimension, 1);
 *     ct_strides(b, 1, leading_dimension);
 */
#define ct_strides(buffer, ...) CT_CALL_(ct_strides_(buffer, CT_SIZE_LIST_(__VA_ARGS__)))

/** Ready-made strides. `CT_AXIS(LAYOUT, CT_LAYOUTS)` tests all four. */
typedef enum ct_layout {
    /** Row-major, with no gaps. */
    CT_LAYOUT_CONTIGUOUS,
    /** Row-major, with a gap of 3 elements after each row, and after each matrix. */
    CT_LAYOUT_PADDED,
    /** As padded, with a gap after each element too. */
    CT_LAYOUT_STRIDED,
    /** Column-major, with no gaps. */
    CT_LAYOUT_TRANSPOSED
} ct_layout;
#define CT_LAYOUTS(X) \
    X(CT_LAYOUT_CONTIGUOUS) X(CT_LAYOUT_PADDED) X(CT_LAYOUT_STRIDED) X(CT_LAYOUT_TRANSPOSED)

/** Runs a block for each layout, and names it in a failure: `CT_FOR_LAYOUTS(layout) { }`. */
#define CT_FOR_LAYOUTS(name) CT_LOOP_NAMED_(name, #name, CT_LAYOUT_TRANSPOSED, ct_layout_name_)

/** Gives a buffer the strides of `layout`, which `buffer->strides` then holds for the kernel.
 * Returns the buffer: `ct_arrange(a, p->LAYOUT);`. */
ct_buffer *ct_arrange(ct_buffer *buffer, ct_layout layout);
#define ct_arrange(...) CT_CALL_(ct_arrange(__VA_ARGS__))

/** The index of the element at some coordinates, one for each dimension.
 *
 *     ct_store(expected, ct_at(out, column, row), ct_load(in, ct_at(in, row, column)));
 */
#define ct_at(buffer, ...) CT_CALL_(ct_at_(buffer, CT_SIZE_LIST_(__VA_ARGS__)))

/** An input with the elements and the shape of a NumPy file. A relative path starts at the folder
 * of the source file that has the call. The file's type must be `type`; bfloat16 and fp8 are read
 * from their bits, and a type of several lanes from a last dimension of that size.
 *
 *     ct_buffer *expected = ct_from_npy(CT_TYPE(float), "golden/out.npy");
 */
#define ct_from_npy(type, path) CT_CALL_(ct_from_npy_(CT_HERE_, type, path))

/** As the type of a parameter in CT_KERNEL or CT_FUNCTION, it stands for the template's
 * `CUtensorMap`, which the launch makes from a buffer's type, shape and strides. The buffer is
 * audited as if it were passed itself.
 *
 *     CT_KERNEL(gemm, "gemm.cu", ct_tensor_map a, float *c);
 */
typedef struct ct_tensor_map {
    ct_buffer *buffer;
    /** The elements that one copy moves along each dimension, in the order of `shape`. */
    unsigned box[CT_MAX_RANK];
    /** In bytes: 0, 32, 64 or 128. */
    unsigned swizzle;
} ct_tensor_map;

/** A ct_tensor_map from its members; the swizzle may be left out.
 *
 *     ct_launch(gemm, config, ct_tiles(a, {64, 32}, 64), c);
 */
#define ct_tiles(tensor, ...) ((ct_tensor_map){.buffer = (tensor), __VA_ARGS__})

#define CT_SIZE_LIST_(...)                                             \
    sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), (const size_t[]) \
    {                                                                  \
        __VA_ARGS__                                                    \
    }

ct_buffer *ct_shape_(ct_buffer *buffer, size_t rank, const size_t *sizes);
ct_buffer *ct_strides_(ct_buffer *buffer, size_t rank, const size_t *strides);
size_t ct_at_(ct_buffer *buffer, size_t rank, const size_t *coordinates);
ct_buffer *ct_from_npy_(ct_site_ site, const ct_type *type, const char *path);
const char *ct_layout_name_(int64_t layout);

CT_END_C_

#endif
