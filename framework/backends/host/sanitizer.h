/* AddressSanitizer's interface, in a build that has it. */
#ifndef CT_BACKENDS_HOST_SANITIZER_H
#define CT_BACKENDS_HOST_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define CT_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CT_ASAN
#endif
#endif

#ifdef CT_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#endif

#endif
