/* Found only through the library's include path. Its build defines LIBRARY_BIAS. */
#ifndef LIBRARY_SCALE_H
#define LIBRARY_SCALE_H

#define LIBRARY_SCALE(value, factor) ((value) * (factor) + LIBRARY_BIAS)

#endif
