/* Calls a launcher that CT_EXISTING names. Where it has overloads with and without a stream, the
 * first parameter of `call` prefers the former. */
#ifndef CUTERION_INTERNAL_EXISTING_H
#define CUTERION_INTERNAL_EXISTING_H
#ifdef __CUDACC__

#include <cstdio>
#include <exception>

template <class Launch_> static cudaError_t ct_catching_(Launch_ launch)
{
    try {
        return launch();
    } catch (const std::exception &error) {
        fprintf(stderr, "the launcher threw: %s\n", error.what());
    } catch (...) {
        fprintf(stderr, "the launcher threw\n");
    }
    const cudaError_t status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaErrorUnknown;
}

template <class... Types_> struct ct_launcher_ {
    static cudaError_t call(int, cudaError_t (*launcher)(Types_..., cudaStream_t),
                            cudaStream_t stream, Types_... arguments)
    {
        return ct_catching_([&] { return launcher(arguments..., stream); });
    }

    static cudaError_t call(int, void (*launcher)(Types_..., cudaStream_t), cudaStream_t stream,
                            Types_... arguments)
    {
        return ct_catching_([&] { return launcher(arguments..., stream), cudaSuccess; });
    }

    static cudaError_t call(long, cudaError_t (*launcher)(Types_...), cudaStream_t,
                            Types_... arguments)
    {
        return ct_catching_([&] { return launcher(arguments...); });
    }

    static cudaError_t call(long, void (*launcher)(Types_...), cudaStream_t, Types_... arguments)
    {
        return ct_catching_([&] { return launcher(arguments...), cudaSuccess; });
    }
};

#endif
#endif
