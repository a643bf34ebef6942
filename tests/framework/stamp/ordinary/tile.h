#ifndef TILE_H
#define TILE_H

#ifndef SMALL_TILES
enum { TILE = sizeof(int64_t) * 8 };
#else
enum { TILE = 16 };
#endif

#endif
