#pragma once

#if BLOCK > 32
#define UNROLL 4
#else
#define UNROLL 1
#endif
