/* The schedules and the crashes again, on the fibers that other processors use. With these
 * definitions in the executable, the linker leaves out the library's. */
#define CT_PORTABLE_FIBERS

// NOLINTBEGIN(bugprone-suspicious-include)
#include "backends/host/fiber.c"

#include "crashes.c"
#include "schedules.c"
// NOLINTEND(bugprone-suspicious-include)
