/* The files that hold device code: fat binaries, cubins, and PTX itself. */
#ifndef CT_SIM_FRONTS_IMAGE_H
#define CT_SIM_FRONTS_IMAGE_H

#include "sim/runtime/modules.h"

/* The PTX of a fat binary that suits the simulator best, or why it has none. Text is copied. */
ct_runtime_ptx ct_image_ptx(const void *image);

/* The same for units that were compiled with -rdc. The list of fat binaries ends with NULL. */
ct_runtime_ptx ct_image_linked_ptx(const void *const *images);

/* The same for any of the three kinds. The text is a copy, which is never freed. */
ct_runtime_ptx ct_image_copy_ptx(const void *image);

#endif
