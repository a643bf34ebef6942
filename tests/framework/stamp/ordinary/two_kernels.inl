/* The test of `keys` has neither W nor STEP. */
static __global__ void CT(keys)(K *out)
{
    *out = sizeof(K);
}

static __global__ void CT(pairs)(K *out, W *more)
{
    *out = sizeof(K);
    *more = sizeof(W) * STEP;
}
