/* out[first + i * out_step] = in[i * in_step] */
__global__ void CT(move)(const float *in, int in_step, float *out, int first, int out_step,
                         int count)
{
    for (int i = (int)threadIdx.x; i < count; i += (int)blockDim.x)
        out[first + i * out_step] = in[i * in_step];
}

__global__ void CT(number_rows)(float **rows, int length)
{
    if (rows[blockIdx.x])
        for (int i = (int)threadIdx.x; i < length; i += (int)blockDim.x)
            rows[blockIdx.x][i] = (float)blockIdx.x;
}
