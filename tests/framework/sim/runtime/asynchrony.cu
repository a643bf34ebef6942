// The host beside work that it has not waited for.
#include "scenario.cuh"

#include <atomic>
#include <cstring>
#include <fstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

enum { LARGE = 5000 };

__global__ void add_one(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x] + 1;
}

static cudaStream_t new_stream()
{
    cudaStream_t stream;
    CHECK(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static void join(cudaStream_t earlier, cudaStream_t later)
{
    cudaEvent_t event;
    CHECK(!cudaEventCreate(&event) && !cudaEventRecord(event, earlier));
    CHECK(!cudaStreamWaitEvent(later, event));
}

static void use(int value)
{
    printf("%d\n", value);
}

// Under the forward schedule, this runs all other work too.
static void wait_for_another_stream()
{
    const cudaStream_t other = new_stream();
    static int *spare;
    CHECK(!cudaMalloc(&spare, 4) && !cudaMemsetAsync(spare, 0, 4, other));
    CHECK(!cudaStreamSynchronize(other));
}

FAULTY(
    early_read_of_a_download) // cudaMemcpyAsync.* writes it[\s\S]*host reads it[\s\S]*Synchronise
{
    int *device = zeros(DEVICE), *pinned = zeros(PINNED);
    cudaMemcpyAsync(pinned, device, 128, cudaMemcpyDefault); // <here>
    if (!faulty)
        cudaStreamSynchronize(nullptr);
    use(pinned[7]); // <here>
}

FAULTY(read_after_the_wrong_wait) // managed memory, on byte 20 [\s\S]*host reads it
{
    int *in = zeros(DEVICE), *out = zeros(MANAGED);
    const cudaStream_t stream = new_stream();
    add_one<<<1, 32, 0, stream>>>(in, out); // <here>
    faulty ? wait_for_another_stream() : (void)cudaStreamSynchronize(stream);
    use(out[5]); // <here>
    cudaDeviceSynchronize();
}

FAULTY(read_after_a_long_time) // host reads it
{
    int *in = zeros(DEVICE), *out = zeros(PINNED);
    add_one<<<1, 32>>>(in, out);
    faulty ? (void)usleep(600000) : (void)cudaDeviceSynchronize();
    use(out[0]); // <here>
}

FAULTY(refill_of_an_upload) // pinned memory, on byte 12000 [\s\S]*host writes it
{
    int *device = zeros(DEVICE, LARGE), *pinned = zeros(PINNED, LARGE);
    cudaEvent_t copied;
    cudaEventCreate(&copied);
    cudaMemcpyAsync(device, pinned + 3000, 400, cudaMemcpyDefault); // <here>
    cudaEventRecord(copied);
    while (!faulty && cudaEventQuery(copied))
        continue;
    memset(pinned + 2900, 1, 404); // <here>
    cudaDeviceSynchronize();
}

FAULTY(write_that_changes_nothing) // host writes it
{
    int *in = zeros(DEVICE), *out = zeros(MANAGED);
    add_one<<<1, 32>>>(in, out);
    if (!faulty)
        cudaDeviceSynchronize();
    out[0] = 0; // <here>
    cudaDeviceSynchronize();
}

FAULTY(write_to_registered_memory) // host writes it
{
    static int own[32];
    int *out = zeros(DEVICE);
    CHECK(!cudaHostRegister(own, sizeof own, 0));
    add_one<<<1, 32>>>(own, out); // <here>
    if (!faulty)
        cudaDeviceSynchronize();
    own[9] = 1;
    cudaHostUnregister(own);
}

__managed__ int *target;

__global__ void through_a_variable()
{
    *target = 1;
}

FAULTY(read_through_two_pointers) // host reads it
{
    int *out = target = zeros(MANAGED);
    through_a_variable<<<1, 1>>>();
    if (!faulty)
        cudaDeviceSynchronize();
    use(*out); // <here>
}

FAULTY(early_write_to_a_file) // host reads it
{
    int *device = zeros(DEVICE, LARGE), *pinned = zeros(PINNED, LARGE);
    cudaMemcpyAsync(pinned, device, 4 * LARGE, cudaMemcpyDefault);
    if (!faulty)
        cudaDeviceSynchronize();
    CHECK(fwrite(pinned, 4, LARGE, tmpfile()) == LARGE); // <here>
}

QUIET(other_bytes_and_shared_reads)
{
    int *memory = zeros(MANAGED, 96);
    add_one<<<1, 32>>>(memory, memory + 32);
    use(memory[31]);
    memory[64] = 5;
    memory[0] = 0;
    CHECK(!cudaDeviceSynchronize() && memory[32] == 1 && memory[64] == 5);
}

QUIET(input_and_output_beside_a_kernel)
{
    int *memory = zeros(PINNED, 32 + 2 * LARGE), *first = memory + 32, *second = first + LARGE;
    const ssize_t bytes = 4 * LARGE;
    first[LARGE - 1] = 77;
    FILE *file = tmpfile();
    const auto pending = [&] { return add_one<<<1, 32>>>(memory, memory), true; };
    CHECK(pending() && fwrite(first, 4, LARGE, file) == LARGE && !fflush(file));
    CHECK(pending() && write(fileno(file), first, bytes) == bytes);
    CHECK(pending() && pread(fileno(file), second, bytes, bytes) == bytes &&
          second[LARGE - 1] == 77);
    rewind(file);
    CHECK(pending() && fread(second + 1, 4, LARGE - 1, file) == LARGE - 1 && !second[LARGE - 1]);
    CHECK(pending() && std::ofstream("/dev/zero").write((char *)first, bytes).good());
    CHECK(!cudaDeviceSynchronize() && memory[0] == 5);
}

__global__ void publish(int *data, volatile int *flag)
{
    *data = 7;
    __threadfence_system();
    *flag = 1;
}

QUIET(host_polls_a_flag)
{
    int *data = zeros(PINNED);
    volatile int *flag = data + 8;
    publish<<<1, 1>>>(data, flag);
    while (!*flag)
        continue;
    CHECK(*data == 7);
    add_one<<<1, 1, 0, new_stream()>>>(data, data);
}

QUIET(host_polls_a_copy)
{
    int *in = zeros(DEVICE), *data = zeros(PINNED), *flag = zeros(PINNED);
    add_one<<<1, 32>>>(in, data);
    cudaMemsetAsync(flag, 1, 4);
    while (!*(volatile int *)flag)
        continue;
    CHECK(data[3] == 1);
}

QUIET(host_function_signals)
{
    int *in = zeros(DEVICE), *data = zeros(PINNED);
    static std::atomic<bool> is_done;
    add_one<<<1, 32>>>(in, data);
    cudaLaunchHostFunc(
        nullptr, [](void *) { is_done = true; }, nullptr);
    while (!is_done)
        continue;
    CHECK(data[3] == 1);
    add_one<<<1, 32, 0, new_stream()>>>(data, in);
}

__global__ void await(volatile int *flag, int *ready)
{
    if (ready)
        atomicExch_system(ready, 1);
    while (!*flag)
        continue;
}

FAULTY(host_holds_a_stream_back) // cannot end.* before it waits
{
    int *flag = zeros(PINNED), *in = zeros(PINNED), *out = zeros(MANAGED);
    await<<<1, 1>>>(flag, nullptr);
    add_one<<<1, 32>>>(in, out);
    in[2] = 4;
    *flag = !faulty;
    CHECK(cudaDeviceSynchronize() || out[2] == 5);
}

QUIET(another_thread_sets_a_flag)
{
    int *flag = zeros(PINNED);
    await<<<1, 1>>>(flag, nullptr);
    std::thread setter([&] { usleep(200000), *(volatile int *)flag = 1; });
    CHECK(!cudaDeviceSynchronize());
    setter.join();
}

QUIET(a_copy_sets_a_flag)
{
    const int one = 1;
    int *flag = zeros(DEVICE);
    const cudaStream_t waiter = new_stream();
    await<<<1, 1, 0, waiter>>>(flag, nullptr);
    cudaMemcpyAsync(flag, &one, 4, cudaMemcpyDefault, new_stream());
    CHECK(!cudaStreamSynchronize(waiter));
}

QUIET(calls_while_a_kernel_waits)
{
    volatile int *flags = zeros(PINNED);
    await<<<1, 1>>>(flags, (int *)flags + 1);
    while (!flags[1])
        continue;
    for (int poll = 0; poll < 3; ++poll)
        CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
    flags[0] = 1;
    CHECK(!cudaDeviceSynchronize());
}

FAULTY(pageable_upload) // may return before its data has arrived
{
    int values[32] = {}, *in = zeros(DEVICE), *out = zeros(DEVICE);
    const cudaStream_t stream = new_stream();
    cudaMemcpy(in, values, 128, cudaMemcpyHostToDevice); // <here>
    values[0] = 9;
    add_one<<<1, 32, 0, faulty ? stream : nullptr>>>(in, out);
    cudaDeviceSynchronize();
    cudaMemcpy(values, out, 4, cudaMemcpyDeviceToHost);
    CHECK(values[0] == 1);
}

static int *pooled_zeros(cudaStream_t stream)
{
    int *memory;
    CHECK(!cudaMallocAsync(&memory, 128, stream) && !cudaMemsetAsync(memory, 0, 128, stream));
    return memory;
}

FAULTY(free_in_another_stream) // Free it
{
    const cudaStream_t owner = new_stream(), user = new_stream();
    int *out = zeros(DEVICE), *in = pooled_zeros(owner);
    join(owner, user);
    add_one<<<1, 32, 0, user>>>(in, out);
    cudaFreeAsync(in, faulty ? owner : user); // <here>
    cudaDeviceSynchronize();
}

FAULTY(use_before_allocation) // only once its stream reaches the allocation
{
    const cudaStream_t owner = new_stream(), user = new_stream();
    int *in = zeros(DEVICE), *out;
    cudaMallocAsync((void **)&out, 128, owner); // <here>
    if (!faulty)
        join(owner, user);
    add_one<<<1, 32, 0, user>>>(in, out);
    cudaDeviceSynchronize();
}

FAULTY(plain_free_of_pooled_memory) // Free it
{
    int *out = zeros(DEVICE), *in = pooled_zeros(nullptr);
    add_one<<<1, 32>>>(in, out);
    if (!faulty)
        cudaStreamSynchronize(nullptr);
    cudaFree(in); // <here>
}

FAULTY(use_after_a_graph_has_freed) // use of freed memory
{
    const cudaStream_t stream = new_stream();
    int *out = zeros(DEVICE);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    int *in = pooled_zeros(stream);
    add_one<<<1, 32, 0, stream>>>(in, out);
    cudaFreeAsync(in, stream); // <here>
    CHECK(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&executable, graph));
    CHECK(!cudaGraphLaunch(executable, stream) && !cudaGraphLaunch(executable, stream));
    add_one<<<1, 32, 0, stream>>>(faulty ? in : out, out);
    cudaDeviceSynchronize();
}

template <typename Record> static cudaGraphExec_t capture(Record record)
{
    const cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    record(stream);
    CHECK(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&executable, graph));
    return executable;
}

static cudaGraphExec_t capture_upload(const int *from)
{
    int *to = zeros(DEVICE);
    return capture(
        [=](cudaStream_t stream) { cudaMemcpyAsync(to, from, 64, cudaMemcpyDefault, stream); });
}

FAULTY(graph_outlives_pinned_memory) // not allocated when it ran[\s\S]*frees it
{
    int *pinned = zeros(PINNED);
    const cudaGraphExec_t upload = capture_upload(pinned);
    cudaFreeHost(faulty ? pinned : nullptr); // <here>
    zeros(PINNED);
    cudaGraphLaunch(upload, nullptr);
    cudaDeviceSynchronize();
}

FAULTY(graph_outlives_heap_memory) // a graph repeats cudaMemcpyAsync.* has been freed
{
    int *values = (int *)calloc(32, sizeof *values), *other = (int *)calloc(32, sizeof *values);
    const cudaGraphExec_t upload = capture_upload(values + 16);
    free(faulty ? values : other);
    cudaGraphLaunch(upload, nullptr);
    cudaDeviceSynchronize();
    free(faulty ? other : values);
}

static __attribute__((noinline)) cudaGraphExec_t capture_local()
{
    int values[1024] = {};
    const cudaGraphExec_t upload = capture_upload(values);
    CHECK(!cudaGraphLaunch(upload, nullptr) && !cudaDeviceSynchronize());
    return upload;
}

FAULTY(graph_outlives_a_frame) // a function that has returned
{
    const cudaGraphExec_t upload = capture_local();
    if (faulty)
        cudaGraphLaunch(upload, nullptr);
    cudaDeviceSynchronize();
}

FAULTY(host_function_fills_pageable_memory) // stale copy[\s\S]*Pin the source
{
    static int pageable[32];
    int *source = faulty ? pageable : zeros(PINNED), *device = zeros(DEVICE);
    cudaLaunchHostFunc(
        nullptr, [](void *values) { *(int *)values = 7; }, source);
    cudaMemcpyAsync(device, source, 128, cudaMemcpyDefault); // <here>
    cudaDeviceSynchronize();
}

FAULTY(overlapping_rows) // overlapping copy
{
    int *rows = zeros(DEVICE, 64);
    cudaMemcpy(rows, rows, 64, cudaMemcpyDefault);
    cudaMemcpy2D(rows + 8 + faulty, 64, rows, 64, 32, 3, cudaMemcpyDefault); // <here>
}

__global__ void clash(int *out, bool faulty)
{
    out[faulty ? 0 : threadIdx.x] = threadIdx.x;
}

static int status_of_child(bool faulty, void (*leave)(int))
{
    if (!fork()) {
        clash<<<1, 32>>>(zeros(DEVICE), faulty);
        cudaDeviceSynchronize();
        leave(0);
    }
    int status;
    wait(&status);
    return WEXITSTATUS(status);
}

FAULTY(finding_in_a_child) // 1 finding in forked children[\s\S]*ended
{
    zeros(MANAGED);
    CHECK(status_of_child(faulty, exit) == faulty);
}

FAULTY(finding_in_a_child_that_just_leaves) // 1 finding in forked children
{
    status_of_child(faulty, _exit);
}

__global__ void count_for_ever(volatile unsigned *count)
{
    for (;;)
        *count += 1;
}

FAULTY(exit_beside_an_endless_kernel) // race in `clash`
{
    clash<<<1, 32>>>(zeros(DEVICE), faulty);
    count_for_ever<<<1, 1>>>((unsigned *)zeros(DEVICE));
    std::thread([] { usleep(100000), puts("ended"), exit(0); }).detach();
    cudaDeviceSynchronize();
    CHECK(false);
}

QUIET(exit_beside_launches)
{
    int *memory = zeros(DEVICE);
    clash<<<1, 32>>>(memory, false);
    std::thread([] { usleep(20000), puts("ended"), exit(0); }).detach();
    for (;;) {
        clash<<<1, 32>>>(memory, false);
        if (cudaGetLastError() || cudaDeviceSynchronize())
            _exit(3);
    }
}

// CUB asks for this on any GPU. One before sm_90 has no `griddepcontrol.wait`, and needs none.
QUIET(no_early_start_on_an_older_gpu)
{
    int *first = zeros(DEVICE), *second = zeros(DEVICE);
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {dim3(1), dim3(32), 0, new_stream(), &early, 1};
    CHECK(!cudaDeviceSynchronize());
    CHECK(!cudaLaunchKernelEx(&config, add_one, first, second));
    CHECK(!cudaLaunchKernelEx(&config, add_one, second, first));
    CHECK(!cudaDeviceSynchronize());
}

__global__ void take_tickets(int *tickets)
{
    tickets[1 + blockIdx.x] = atomicAdd(tickets, 1);
}

// Not a scenario of its own: it prints which block came first.
static const bool has_first_block = scenarios["first_block"] = [](bool) {
    int *tickets = zeros(MANAGED);
    take_tickets<<<2, 1>>>(tickets);
    cudaDeviceSynchronize();
    use(tickets[1]);
};

static const bool has_crash = scenarios["crash"] = [](bool) {
    int *device = zeros(DEVICE);
    add_one<<<1, 32>>>(device, zeros(MANAGED));
    use(*device);
};
