/* A project that knows nothing of Cuterion. */
#ifndef KERNELS_H
#define KERNELS_H

/* Reverses 64 numbers, and gives the last. With no barrier it has a race, and ignores that. */
extern "C" int reverse(bool has_barrier);

#endif
