#ifndef SIDES_H
#define SIDES_H

enum side { SIDE_NEAR = 5, SIDE_FAR };

#endif
