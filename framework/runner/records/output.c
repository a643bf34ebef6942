#include "runner/records/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, KEPT_AT_EACH_END = 1 << 20, GAP_NOTICE_SIZE = 64 };

static ino_t attached[STREAM_COUNT];

static ino_t identity(int file)
{
    struct stat status;
    return fstat(file, &status) ? (ino_t)-1 : status.st_ino;
}

static off_t size_of(int file)
{
    struct stat status;
    return fstat(file, &status) ? 0 : status.st_size;
}

int ct_output_open(void)
{
    return memfd_create("cuterion-output", MFD_CLOEXEC);
}

void ct_output_attach(int file)
{
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO) {
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    for (int stream = 0; stream < STREAM_COUNT; ++stream)
        attached[stream] = identity(stream);
}

void ct_output_keep_order(void)
{
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

bool ct_output_is_attached(void)
{
    for (int stream = 0; stream < STREAM_COUNT; ++stream)
        if (attached[stream] != identity(stream))
            return false;
    return true;
}

static char *read_part(int file, char *text, size_t count, off_t offset)
{
    ssize_t got = pread(file, text, count, offset);
    for (; got > 0; --got, ++text)
        if (!*text)
            *text = '?';
    *text = '\0';
    return text;
}

void ct_output_take(int file, char *text, size_t size)
{
    size_t length = (size_t)size_of(file);
    if (!length)
        return;
    if (length < size) {
        read_part(file, text, length, 0);
    } else {
        size_t half = (size - GAP_NOTICE_SIZE) / 2;
        text = read_part(file, text, half, 0);
        text += snprintf(text, GAP_NOTICE_SIZE, "\n[%zu bytes left out]\n", length - 2 * half);
        read_part(file, text, half, (off_t)(length - half));
    }
    if (!ftruncate(file, 0))
        lseek(file, 0, SEEK_SET);
}

void ct_output_trim(int file)
{
    off_t middle = size_of(file) - 2 * (off_t)KEPT_AT_EACH_END;
    if (middle > 0)
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, KEPT_AT_EACH_END, middle);
}
