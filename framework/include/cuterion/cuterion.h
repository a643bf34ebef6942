/* Everything that a test file needs. */
#ifndef CUTERION_CUTERION_H
#define CUTERION_CUTERION_H

/* The build step reads declarations only, and Criterion's macros would double its time. */
#ifndef CT_SCANNING_
#include <criterion/criterion.h>
#include <criterion/logging.h>
#endif

#include <cuterion/buffer.h>
#include <cuterion/check.h>
#include <cuterion/expect.h>
#include <cuterion/gen.h>
#include <cuterion/launch.h>
#include <cuterion/loops.h>
#include <cuterion/order.h>
#include <cuterion/shape.h>
#include <cuterion/test.h>
#include <cuterion/traffic.h>
#include <cuterion/type_list.h>
#include <cuterion/version.h>

#include <inttypes.h>

#endif
