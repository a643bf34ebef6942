/* The work of sim_speed.cu's first four kernels in plain C. Prints the CPU seconds of one pass.
 *
 *     plain-speed WORKLOAD SIZE
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BINS = 256, PASSES = 9 };

static void saxpy(const float *restrict x, float *restrict y, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        y[i] += 2 * x[i];
}

static void sgemm(const float *restrict a, const float *restrict b, float *restrict c, size_t n)
{
    memset(c, 0, n * n * sizeof *c);
    for (size_t row = 0; row < n; ++row)
        for (size_t k = 0; k < n; ++k)
            for (size_t column = 0; column < n; ++column)
                c[row * n + column] += a[row * n + k] * b[k * n + column];
}

static void stencil(const float *restrict in, float *restrict out, size_t n)
{
    for (size_t y = 1; y < n - 1; ++y)
        for (size_t at = y * n + 1; at < (y + 1) * n - 1; ++at)
            out[at] = 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

static void histogram(const unsigned *restrict in, unsigned *restrict bins, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        bins[in[i] % BINS] += 1;
}

static void *noise(size_t count)
{
    unsigned *words = calloc(count, sizeof *words), state = 1;
    for (size_t at = 0; at < count; ++at) {
        state = state * 1664525 + 1013904223;
        words[at] = 0x38003800 | (state >> 4 & 0x07ff87ff);
    }
    return words;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    const char *name = words[1];
    const size_t n = strtoull(words[2], NULL, 10);
    const size_t length = strcmp(name, "sgemm") == 0 || strcmp(name, "stencil") == 0 ? n * n : n;
    void *in = noise(length), *other = noise(length), *out = noise(length);
    const clock_t start = clock();
    for (int pass = 0; pass < PASSES; ++pass) {
        if (strcmp(name, "saxpy") == 0)
            saxpy(in, out, n);
        else if (strcmp(name, "sgemm") == 0)
            sgemm(in, other, out, n);
        else if (strcmp(name, "stencil") == 0)
            stencil(in, out, n);
        else
            histogram(in, out, n);
        /* The results count as used. */
        __asm__ volatile("" : : "r"(out) : "memory");
    }
    printf("%g\n", (double)(clock() - start) / CLOCKS_PER_SEC / PASSES);
    free(in);
    free(other);
    free(out);
    return 0;
}
