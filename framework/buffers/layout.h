/* Where a buffer's elements lie on the device, given its shape and strides. */
#ifndef CT_BUFFERS_LAYOUT_H
#define CT_BUFFERS_LAYOUT_H

#include "support/text.h"

#include <cuterion/buffer.h>

/* One dimension, with no gaps. */
ct_buffer ct_layout_flat(const ct_type *type, size_t count);

/* Whether some element lies elsewhere than at its index. */
bool ct_layout_is_scattered(const ct_buffer *buffer);

/* How many elements' room lies in front of an element. */
size_t ct_layout_place(const ct_buffer *buffer, size_t index);

/* The index of the last element whose place is `place` or less. */
size_t ct_layout_index_before(const ct_buffer *buffer, size_t place);

/* Copy the elements between the order of their indices and their places, and leave the gaps. */
void ct_layout_scatter(const ct_buffer *buffer, char *placed, const char *ordered);
void ct_layout_gather(const ct_buffer *buffer, char *ordered, const char *placed);

/* Such as "[17]" or "[1, 7]". */
void ct_layout_print_index(ct_text *text, const ct_buffer *buffer, size_t index);

/* Such as "20 x float" or "2 x 10 x float". */
void ct_layout_print_shape(ct_text *text, const ct_buffer *buffer);

#endif
