// A program of named scenarios: `PROGRAM NAME right|faulty`.
//
// A faulty one says in its comment what the report must match, and marks with <here> the lines that
// the report must name. A quiet one is correct however it is called.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#define CHECK(condition)                                                 \
    do {                                                                 \
        if (!(condition)) {                                              \
            printf("line %d: %s does not hold\n", __LINE__, #condition); \
            exit(3);                                                     \
        }                                                                \
    } while (0)

static std::map<std::string, void (*)(bool)> scenarios;

#define FAULTY(name)                                        \
    static void name(bool);                                 \
    static const bool has_##name = scenarios[#name] = name; \
    static void name([[maybe_unused]] bool faulty)

#define QUIET(name) FAULTY(name)

enum Kind { DEVICE, PINNED, MANAGED };

static int *zeros(Kind kind, size_t count = 32)
{
    int *memory;
    const size_t bytes = count * sizeof *memory;
    CHECK(!(kind == DEVICE   ? cudaMalloc(&memory, bytes)
            : kind == PINNED ? cudaMallocHost(&memory, bytes)
                             : cudaMallocManaged(&memory, bytes)));
    CHECK(!cudaMemset(memory, 0, bytes) && !cudaDeviceSynchronize());
    return memory;
}

int main(int, char **arguments)
{
    scenarios.at(arguments[1])(arguments[2] == std::string("faulty"));
    puts("ended");
}
