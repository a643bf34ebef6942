/* What most files of the library include. Compiling it once saves a tenth of their time. Each file
 * still includes what it uses, which the linter checks. */
#include <cuterion/scalars.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
