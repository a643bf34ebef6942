/* Trials of what sm_90 added. Each prints a line, and answers.txt has an H200's. They use only the
 * driver API, so the same program runs on a GPU:
 *
 *     cc *.c -lcuda -o trials && (./trials; seq 0 9 | xargs -n1 ./trials) >answers.txt
 */
#ifndef HOPPER_TRIAL_H
#define HOPPER_TRIAL_H

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

enum { TILE_BYTES = 32768, MOST_BLOCKS = 4 };

/* Random floats of some type, with exponents within `spread` of 1's; or, with 0, any bits. */
typedef struct {
    int bits, exponent_bits, spread;
} filling;

/* Blocks of 128 threads. Each begins with `in` in its `%tile`, and an mbarrier `%bar` that awaits
 * one arrival; `%p` holds in thread 0. `in` is two tiles long. The answer is the hash of `out`,
 * which is one tile long, and of what each block leaves in its tile. */
typedef struct {
    const char *body;
    filling fillings[2];
    unsigned cluster[2];
    CUtensorMap map;
} trial;

extern CUdeviceptr in, out;

/* It gives up after a while, so that a wrong trial cannot hang a GPU. */
#define AWAIT                                                                          \
    "{ mov.b32 %i, 0; AGAIN: add.u32 %i, %i, 1; setp.gt.u32 %q, %i, 200000; @%q trap;" \
    "mbarrier.test_wait.parity.acquire.cluster.shared::cta.b64 %q, [%bar], 0; @!%q bra AGAIN; }"
#define EXPECT(bytes) "@%p mbarrier.arrive.expect_tx.shared::cta.b64 _, [%bar], " bytes ";"
#define ON_MBARRIER ".mbarrier::complete_tx::bytes"
#define DRAIN "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"

/* In the body, `$` stands for `word`. */
__attribute__((format(printf, 3, 4))) void run(const trial *what, const char *word,
                                               const char *name, ...);

void try_copies(void);
void try_tensors(void);
void try_columns(void);
void try_interleaves(void);
void try_refusals(void);
void try_multiplies(bool is_sparse);
void try_clusters(void);

/* One that leaves the device unusable. */
void try_stop(int number);

#endif
