__global__ void CT(spin)(int *out)
{
    for (volatile int spins = 1; spins;)
        *out = 1;
}
