/* Transposes through a tile of TILE x (TILE + PADDING) elements, so that both reads and writes are
 * coalesced. A block is TILE threads wide and of any height. */
__global__ void CT(transpose)(const T *in, T *out, int rows, int columns)
{
    /* Every instantiation shares this array's name, so it cannot have the type T. */
    extern __shared__ __align__(16) unsigned char memory[];
    T(*tile)[TILE + PADDING] = (T(*)[TILE + PADDING]) memory;
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x;

    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (top + y < rows && left + x < columns)
            tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}
