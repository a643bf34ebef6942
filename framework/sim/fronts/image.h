/* The fat binary in which nvcc embeds a unit's device code. */
#ifndef CT_SIM_FRONTS_IMAGE_H
#define CT_SIM_FRONTS_IMAGE_H

#include "sim/runtime/modules.h"

/* The PTX that suits the simulator best, or why the image has none. */
ct_runtime_ptx ct_image_ptx(const void *image);

#endif
