#include "support/bounce.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

/* One range round all such memory. To test it takes no lock, so a signal handler may write. */
static _Atomic uintptr_t lowest = UINTPTR_MAX, highest;

void ct_bounce_io_of(const void *address, size_t bytes)
{
    if ((uintptr_t)address < lowest)
        lowest = (uintptr_t)address;
    if ((uintptr_t)address + bytes > highest)
        highest = (uintptr_t)address + bytes;
}

static bool may_be_protected(const void *address, size_t bytes)
{
    return bytes && (uintptr_t)address < highest && (uintptr_t)address + bytes > lowest;
}

typedef struct {
    /* What the C library is given. */
    char *data;
    size_t mapped_bytes;
    /* Less than any transfer that O_DIRECT takes, as that needs an aligned buffer. */
    char small[256];
} spare;

/* With no room for a spare buffer, it is the program's own. */
static void open_spare(spare *self, const void *own, size_t bytes, bool is_needed)
{
    void *mapped =
        is_needed && bytes > sizeof self->small
            ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : MAP_FAILED;
    self->mapped_bytes = mapped == MAP_FAILED ? 0 : bytes;
    self->data = self->mapped_bytes                         ? mapped
                 : is_needed && bytes <= sizeof self->small ? self->small
                                                            : (char *)own;
}

static void close_spare(const spare *self)
{
    const int error = errno;
    if (self->mapped_bytes)
        munmap(self->data, self->mapped_bytes);
    errno = error;
}

static void move(void *to, const void *from, size_t bytes)
{
    if (to != from)
        memcpy(to, from, bytes);
}

/* Defines `name`, weakly, and looks up the one that it hides before any signal can come. */
#define REPLACE(Result, name, parameters)                            \
    Result ct_bounced_##name parameters __asm__(#name)               \
        __attribute__((weak, visibility("default")));                \
    static __typeof__(ct_bounced_##name) *next_##name(void)          \
    {                                                                \
        static void *_Atomic found;                                  \
        if (!found)                                                  \
            found = dlsym(RTLD_NEXT, #name);                         \
        return __extension__(__typeof__(ct_bounced_##name) *) found; \
    }                                                                \
    __attribute__((constructor)) static void find_##name(void)       \
    {                                                                \
        (void)next_##name();                                         \
    }                                                                \
    Result ct_bounced_##name parameters

/* The calls whose arguments start with a file, a buffer and its size. */
#define INPUT(name, parameters, ...)                                                           \
    REPLACE(ssize_t, name, parameters)                                                         \
    {                                                                                          \
        spare buffer;                                                                          \
        open_spare(&buffer, own, bytes, may_be_protected(own, bytes));                         \
        const ssize_t count = next_##name()(file, buffer.data, __VA_ARGS__);                   \
        move(own, buffer.data, count < 0 ? 0 : (size_t)count < bytes ? (size_t)count : bytes); \
        close_spare(&buffer);                                                                  \
        return count;                                                                          \
    }

#define OUTPUT(name, parameters, ...)                                        \
    REPLACE(ssize_t, name, parameters)                                       \
    {                                                                        \
        spare buffer;                                                        \
        open_spare(&buffer, own, bytes, may_be_protected(own, bytes));       \
        move(buffer.data, own, bytes);                                       \
        const ssize_t count = next_##name()(file, buffer.data, __VA_ARGS__); \
        close_spare(&buffer);                                                \
        return count;                                                        \
    }

/* clang-format off */
INPUT(read, (int file, void *own, size_t bytes), bytes)
INPUT(pread, (int file, void *own, size_t bytes, off_t at), bytes, at)
INPUT(pread64, (int file, void *own, size_t bytes, off_t at), bytes, at)
INPUT(recv, (int file, void *own, size_t bytes, int flags), bytes, flags)
OUTPUT(write, (int file, const void *own, size_t bytes), bytes)
OUTPUT(pwrite, (int file, const void *own, size_t bytes, off_t at), bytes, at)
OUTPUT(pwrite64, (int file, const void *own, size_t bytes, off_t at), bytes, at)
OUTPUT(send, (int file, const void *own, size_t bytes, int flags), bytes, flags)
/* clang-format on */

REPLACE(size_t, fread, (void *own, size_t size, size_t count, FILE *file))
{
    if (!may_be_protected(own, size * count))
        return next_fread()(own, size, count, file);
    spare buffer;
    open_spare(&buffer, own, size * count, true);
    const size_t bytes = next_fread()(buffer.data, 1, size * count, file);
    move(own, buffer.data, bytes);
    close_spare(&buffer);
    return bytes / size;
}

REPLACE(size_t, fwrite, (const void *own, size_t size, size_t count, FILE *file))
{
    spare buffer;
    open_spare(&buffer, own, size * count, may_be_protected(own, size * count));
    move(buffer.data, own, size * count);
    const size_t written = next_fwrite()(buffer.data, size, count, file);
    close_spare(&buffer);
    return written;
}

/* C++'s file streams write with this. */
REPLACE(ssize_t, writev, (int file, const struct iovec *pieces, int count))
{
    size_t bytes = 0;
    bool is_needed = false;
    for (int index = 0; index < count; ++index) {
        bytes += pieces[index].iov_len;
        is_needed |= may_be_protected(pieces[index].iov_base, pieces[index].iov_len);
    }
    spare buffer;
    open_spare(&buffer, NULL, bytes, is_needed);
    if (!buffer.data)
        return next_writev()(file, pieces, count);
    for (size_t index = 0, at = 0; at < bytes; at += pieces[index++].iov_len)
        if (pieces[index].iov_len)
            move(buffer.data + at, pieces[index].iov_base, pieces[index].iov_len);
    const ssize_t written = next_writev()(file, &(struct iovec){buffer.data, bytes}, 1);
    close_spare(&buffer);
    return written;
}

bool ct_is_io_bounced(void)
{
    Dl_info ours, first;
    return dladdr((const void *)&lowest, &ours) && dladdr(dlsym(RTLD_DEFAULT, "read"), &first) &&
           ours.dli_fbase == first.dli_fbase;
}
