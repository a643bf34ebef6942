/* A value from each kind of flag that the build files pass. */
#ifndef SEEN_H
#define SEEN_H

#include "from_quoted.h"

#include <from_plain.h>
#include <from_system.h>

#if defined(NDEBUG) && defined(_OPENMP) && !defined(REMOVED)
#define SWITCHES 5
#else
#define SWITCHES 0
#endif

#define SEEN FROM_SYSTEM, FROM_QUOTED, FROM_PLAIN, FORCED, SWITCHES, SHAPE, IMPORTED, sizeof TEXT

#endif
