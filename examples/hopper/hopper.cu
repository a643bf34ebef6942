// C = A B^T. Each block makes 64 rows, 32 columns at a time. One warp loads tiles into a ring while
// a warpgroup multiplies them, and the two blocks of a cluster each load half of B for both.
#include "ptx.cuh"

__global__ void CT(gemm)(const __grid_constant__ CUtensorMap a,
                         const __grid_constant__ CUtensorMap b,
                         const __grid_constant__ CUtensorMap c, int n, int k)
{
    constexpr unsigned STAGES = 2, CONSUMERS = 128;
    __shared__ alignas(1024) T left[STAGES][64][64], right[STAGES][32][64];
    __shared__ alignas(128) float result[64][32];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    const unsigned thread = threadIdx.x, rank = blockIdx.x % 2;
    const int top = 64 * (int)blockIdx.x;
    if (thread < STAGES) {
        init(&full[thread], 1);
        init(&empty[thread], 2);
    }
    sync_cluster();

    unsigned step = 0;
    for (int start = 0; thread == CONSUMERS && start < n; start += 32) {
        for (int done = 0; done < k; done += 64, ++step) {
            const unsigned stage = step % STAGES;
            await(&empty[stage], ~(step / STAGES) & 1);
            expect(&full[stage], sizeof left[0] + sizeof right[0]);
            load(left[stage], &a, top, done, &full[stage], 1 << rank);
            load(right[stage][16 * rank], &b, start + 16 * (int)rank, done, &full[stage], 3);
        }
    }
    for (int start = 0; thread < CONSUMERS && start < n; start += 32) {
        float sums[16] = {};
        for (int done = 0; done < k; done += 64, ++step) {
            const unsigned stage = step % STAGES;
            await(&full[stage], step / STAGES & 1);
            PTX("wgmma.fence.sync.aligned;");
            for (int i = 0; i < 64; i += 16)
                multiply(sums, &left[stage][0][i], &right[stage][0][i]);
            PTX("wgmma.commit_group.sync.aligned;");
            PTX("wgmma.wait_group.sync.aligned 0;");
            if (thread < 2)
                arrive(&empty[stage], thread);
        }
        // The last result must have left before the next takes its place.
        PTX("cp.async.bulk.wait_group.read 0;");
        PTX("bar.sync 1, 128;");
        for (unsigned i = 0; i < 16; ++i)
            result[thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8]
                  [i / 4 * 8 + thread % 4 * 2 + i % 2] = sums[i];
        PTX("fence.proxy.async.shared::cta;");
        PTX("bar.sync 1, 128;");
        if (thread == 0)
            store(&c, top, start, result);
        PTX("cp.async.bulk.commit_group;");
    }
    // Neither block may exit while the other can still arrive in its memory.
    sync_cluster();
}
