// The study's input on a GPU: cuRAND's default generator, seeded once.
#include <curand.h>

// Gives the `iteration`th run of `count` numbers, so that one iteration can be replayed alone.
static cudaError_t CT(draw_uniform)(float *out, size_t count, uint64_t iteration, cudaStream_t)
{
    static curandGenerator_t generator;
    static uint64_t drawn;
    if (!generator && (curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) ||
                       curandSetPseudoRandomGeneratorSeed(generator, 0xbad1dea)))
        return cudaErrorInitializationError;
    if (drawn != iteration * count && curandSetGeneratorOffset(generator, iteration * count))
        return cudaErrorInvalidValue;
    drawn = (iteration + 1) * count;
    return curandGenerateUniform(generator, out, count) ? cudaErrorLaunchFailure : cudaSuccess;
}
