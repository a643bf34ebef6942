/* The threads that stay meet at a vote and a barrier without the others. */
static __global__ void CT(early_exit)(int32_t *out, int staying)
{
    __shared__ unsigned ballots[3];
    if (threadIdx.x >= staying)
        return;
    unsigned ballot = __ballot_sync(0xffffffff, 1);
    if (threadIdx.x % 32 == 0)
        ballots[threadIdx.x / 32] = ballot;
    __syncthreads();
    out[threadIdx.x] = __popc(ballots[(staying - 1) / 32]);
}
