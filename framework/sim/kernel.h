/* A kernel, decoded: one array of instructions for it and for each function that it can call. */
#ifndef CT_SIM_KERNEL_H
#define CT_SIM_KERNEL_H

#include "sim/asynchronous.h"
#include "sim/ptx/body.h"

/* Addresses. A global one is an allocation's own. A local one has an object's number and its
 * frame's start in the high word, and an offset in the low.
 *
 * A shared one is the offset that a GPU gives it. To make it generic, or to access it, it is added
 * with its sign to a high word that tells which variable it came from. */
#define CT_SIM_SHARED_WINDOW UINT32_C(0xe0000000)
#define CT_SIM_LOCAL_HIGH UINT32_C(0xf0000000)
/* For an address whose variable is not known. */
#define CT_SIM_ANY_SHARED_HIGH (CT_SIM_SHARED_WINDOW + 1)
/* Add a position in the kernel's `shared`. */
#define CT_SIM_SHARED_HIGH (CT_SIM_SHARED_WINDOW + 2)
enum { CT_SIM_LOCAL_BIAS = 1 << 30, CT_SIM_OBJECT_SHIFT = 16, CT_SIM_MOST_OBJECTS = 4096 };

/* With each, its rows: the destinations, then the sources. An address is two rows. */
typedef enum {
    CT_SIM_COMPUTE,
    /* values; address */
    CT_SIM_LOAD,
    /* ; address, values */
    CT_SIM_STORE,
    /* old value; address, operand, second operand. Each value has the same number of rows. */
    CT_SIM_ATOMIC,
    /* ; shared address, global address, bytes to read */
    CT_SIM_COPY,
    CT_SIM_COMMIT_COPIES,
    /* `detail` is how many groups may stay, or CT_SIM_ALL_COPIES. */
    CT_SIM_AWAIT_COPIES,
    CT_SIM_FENCE,
    /* `detail` is a ct_sim_async_kind. */
    CT_SIM_ASYNC,
    /* value, predicate; mask, three operands. `detail` is a ct_sim_exchange_kind. */
    CT_SIM_EXCHANGE,
    /* value, predicate; number, thread count or 0, predicate. `detail` is a ct_sim_barrier_kind. */
    CT_SIM_BARRIER,
    /* value */
    CT_SIM_ACTIVE_MASK,
    /* low, high */
    CT_SIM_CLOCK,
    /* values. They become undefined, and `text` says what they stand for. */
    CT_SIM_FORGET,
    /* ; a value that `bytes` must divide. `text` names it, if a GPU may let it pass. */
    CT_SIM_REQUIRE_ALIGNMENT,
    /* ; nanoseconds. This and each kind below it may take threads elsewhere. */
    CT_SIM_SLEEP,
    /* `detail` is a ct_sim_async_kind. */
    CT_SIM_AWAIT,
    /* the old top's address; two rows of bytes to add to the stack, alignment. If `detail` is 1,
     * those two rows are an old top to go back to. */
    CT_SIM_MOVE_STACK,
    CT_SIM_BRANCH,
    /* ; a function's address. `detail` is a position in the kernel's `calls`. */
    CT_SIM_CALL,
    CT_SIM_RETURN,
    CT_SIM_EXIT,
    CT_SIM_STOP_AT_TRAP,
    /* `text` says what the simulator lacks. */
    CT_SIM_STOP_AT_UNKNOWN
} ct_sim_kind;

/* Whether all that a kind does to memory is what its own loads, stores, atomics and copies say. */
static inline bool ct_sim_is_plain_kind(ct_sim_kind kind)
{
    const uint64_t plain = 1U << CT_SIM_COMPUTE | 1U << CT_SIM_LOAD | 1U << CT_SIM_STORE |
                           1U << CT_SIM_ATOMIC | 1U << CT_SIM_COPY | 1U << CT_SIM_COMMIT_COPIES |
                           1U << CT_SIM_AWAIT_COPIES | 1U << CT_SIM_FENCE | 1U << CT_SIM_EXCHANGE |
                           1U << CT_SIM_BARRIER | 1U << CT_SIM_ACTIVE_MASK | 1U << CT_SIM_CLOCK |
                           1U << CT_SIM_FORGET | 1U << CT_SIM_REQUIRE_ALIGNMENT;
    return plain >> kind & 1 || kind >= CT_SIM_SLEEP;
}

#define CT_SIM_ALL_COPIES UINT32_MAX
/* All of them too, but for an mbarrier: the thread itself does not wait. */
#define CT_SIM_BOUND_COPIES (UINT32_MAX - 1)
#define CT_SIM_NO_ROW UINT32_MAX

typedef enum {
    CT_SIM_SHUFFLE_UP,
    CT_SIM_SHUFFLE_DOWN,
    CT_SIM_SHUFFLE_BUTTERFLY,
    CT_SIM_SHUFFLE_INDEX,
    CT_SIM_VOTE_ALL,
    CT_SIM_VOTE_ANY,
    CT_SIM_VOTE_UNIFORM,
    CT_SIM_VOTE_BALLOT,
    CT_SIM_MATCH_ANY,
    CT_SIM_MATCH_ALL,
    /* With the instruction's `combine`. */
    CT_SIM_REDUCE,
    CT_SIM_ELECT,
    /* __syncwarp, which alone among these orders memory. */
    CT_SIM_SYNC_WARP,
    /* Brings the warp together before a matrix instruction. */
    CT_SIM_CONVERGE
} ct_sim_exchange_kind;

typedef enum {
    CT_SIM_BARRIER_SYNC,
    CT_SIM_BARRIER_ARRIVE,
    CT_SIM_BARRIER_COUNT,
    CT_SIM_BARRIER_AND,
    CT_SIM_BARRIER_OR
} ct_sim_barrier_kind;

/* Which threads an access or a fence is strong for. The system is the same as the device, and a
 * block the same as its cluster. */
typedef enum { CT_SIM_WEAK, CT_SIM_BLOCK_SCOPE, CT_SIM_DEVICE_SCOPE } ct_sim_scope;

/* An instruction, as a report or a check needs it after its module has gone. */
typedef struct {
    const ct_sim_place *place;
    /* Where its statement is in the module. */
    int ptx_line;
    ct_sim_kind kind;
    ct_sim_scope scope;
    bool acquires, releases, is_volatile, is_compare_and_swap;
    /* It reads a value that decides a branch, as a wait on a flag does. */
    bool is_poll;
    /* An atomic whose result is read. */
    bool is_observing;
    /* An arrival at an mbarrier. */
    bool is_arrival;
    /* Of a CT_SIM_ASYNC that uses memory. */
    bool is_multiply, is_in_bulk_group, uses_async_proxy;
    /* A read whose warp can signal before it uses the value, in a kernel with bulk copies. */
    bool lingers;
    /* ld.global.nc, which may miss what its own launch has written. */
    bool is_non_coherent;
    /* A load or a compare-and-swap of a word, for an atomic on a part of it. */
    bool is_on_word;
    /* A store that must wait for a shuffle or a vote of its whole warp. */
    bool follows_exchange;
    /* An acquire whose whole warp waits for its value in a shuffle. */
    bool acquires_for_warp;
    /* The poll of a loop that does nothing else, or the branch that repeats it. */
    bool is_spin;
} ct_sim_site;

enum { CT_SIM_SITE_BITS = 24 };

/* Sites are numbered from 1, for the whole process. */
const ct_sim_site *ct_sim_site_at(uint32_t number);
uint32_t ct_sim_keep_site(ct_sim_site site);

/* How a group of threads runs: as all that is left of its warp, beside others, or with an observer
 * that must see each instruction. */
typedef enum { CT_SIM_WHOLE_WARP, CT_SIM_PART_OF_WARP, CT_SIM_WATCHED } ct_sim_pace;

typedef struct {
    /* `run`, at each pace where nothing else need be done. */
    ct_sim_operation *direct[CT_SIM_WATCHED + 1];
    const uint32_t *rows;
    uint32_t detail;
    uint8_t kind, destination_count, source_count;
    bool guard_is_negated;
    /* A predicate's row, or CT_SIM_NO_ROW. */
    uint32_t guard;
    /* Of a branch, an instruction; of a call, a routine, or 0 if a pointer gives it; of a load,
     * a store or an atomic, an access cache. */
    uint32_t target;
    /* Its statement's position in the kernel's `statements`; some become several instructions. */
    uint32_t ordinal;
    /* Of an access: all that a thread moves, and each register's share of that. */
    uint8_t bytes, element_bytes;
    bool is_signed;
    uint8_t space;
    int64_t offset;
    union {
        ct_sim_operation *run;
        ct_sim_atomic *combine;
        const char *text;
        const ct_sim_bulk_form *bulk;
        const ct_sim_multiply_form *multiply;
    };

    /* Threads can come here from elsewhere, or wait here. */
    bool is_leader;
    /* A loop that repeats this read may be a spin. */
    bool may_wait;
    /* A load or a store of whole words, which no loop waits on. */
    bool moves_words;
    /* Since the last leader, the same load or store was made at another offset from this address.
     */
    bool shares_address;
    /* Threads that are elsewhere may have values in its destinations. */
    bool must_blend;
    /* A barrier that the whole block must reach by this very instruction. */
    bool is_aligned;
    /* A plain mov. */
    bool is_copy;
    /* A ct_sim_flow, of a computation or an atomic. */
    uint8_t flow;
    /* Bit N is for source row N: it chooses bits; it holds only 16; it holds only 8. */
    uint32_t controls, sixteen_bit_sources, eight_bit_sources;
    ct_sim_site site;
    uint32_t site_number;
} ct_sim_instruction;

/* A row that no instruction writes. Those from CT_SIM_THREAD_INDEX on differ between warps. */
typedef enum {
    CT_SIM_LITERAL,
    /* A register that nothing sets. */
    CT_SIM_NOTHING,
    /* `value` is a position in the kernel's `lane_values`. */
    CT_SIM_BY_LANE,
    /* `value` is an offset among the parameters. */
    CT_SIM_ARGUMENT,
    /* For these, `value` is 0 or 1 for a word of an address, or an axis. */
    CT_SIM_ARGUMENTS_ADDRESS,
    CT_SIM_WORKSPACE_ADDRESS,
    CT_SIM_BLOCK_SIZE,
    CT_SIM_GRID_SIZE,
    CT_SIM_CLUSTER_SIZE,
    CT_SIM_HAS_CLUSTERS,
    /* `value` is 1 to count the static part too. */
    CT_SIM_SHARED_SIZE,
    CT_SIM_THREAD_INDEX,
    CT_SIM_BLOCK_INDEX,
    CT_SIM_WARP_INDEX
} ct_sim_preset_kind;

typedef struct {
    ct_sim_preset_kind kind;
    uint32_t value;
    /* Of an argument. */
    uint8_t bytes;
    bool is_signed;
} ct_sim_preset;

/* A constant that depends on the lane alone. */
typedef struct {
    uint32_t of[CT_SIM_WARP];
} ct_sim_lane_values;

/* A shared variable in a block's memory, or a local array or an argument in a frame. */
typedef struct {
    const char *name;
    uint32_t offset, bytes;
} ct_sim_span;

/* A function in a kernel. Its parameters lie in its frame, on each thread's stack. */
typedef struct {
    ct_sim_function *function;
    const char *name;
    uint64_t address;
    uint32_t entry, frame_bytes;
    /* In the kernel's `statements`, which hold its body's from there on. */
    uint32_t first_statement;
    /* In the kernel's `spans`. */
    uint32_t first_parameter;
    /* Its registers, which a recursive call saves. The first is the high word of its frame. */
    uint32_t first_row, row_count;
    /* For an intrinsic, which serves one call: its place, and the routine that it is in. */
    const ct_sim_place *call;
    uint32_t caller;
} ct_sim_routine;

typedef struct {
    /* In the kernel's `spans`; the result comes first. */
    uint32_t first_argument, argument_count;
    bool has_result;
} ct_sim_call;

typedef struct {
    /* From .target, such as 80. */
    int architecture;
    size_t static_shared_bytes, local_bytes, constant_bytes;
    /* From __launch_bounds__; 0 for no limit. */
    unsigned most_threads;
    /* From __cluster_dims__, or zeros. */
    unsigned cluster[3];
    /* It can be launched only in clusters; it was compiled with -G. */
    bool needs_cluster, is_debug;
    /* It has a wgmma, or a copy that completes on an mbarrier. */
    bool has_pipelines;
    bool has_lingering_reads;
    size_t parameter_count;
    const size_t *parameter_sizes;
} ct_sim_kernel_facts;

/* The allocations that a kernel can write: those of the arguments and literals with these high
 * words. */
typedef struct {
    CT_SIM_LIST(ct_sim_preset) high_words;
    /* It may write through a pointer that it has loaded or pieced together. */
    bool is_unknown;
} ct_sim_footprint;

typedef struct ct_sim_kernel {
    ct_sim_kernel_facts facts;
    ct_sim_module *module;
    /* Those of each routine in turn, as the passes have left them. */
    CT_SIM_LIST(ct_sim_statement) statements;
    CT_SIM_LIST(ct_sim_instruction) code;
    CT_SIM_LIST(uint32_t) rows;
    /* They are a warp's first rows. */
    CT_SIM_LIST(ct_sim_preset) presets;
    CT_SIM_LIST(ct_sim_lane_values) lane_values;
    /* Between these, rows keep their values while their threads wait. */
    uint32_t first_lasting_row, row_count;
    /* One for each load, store or atomic, with those that share its address. */
    uint32_t access_cache_count;
    /* The kernel itself is the first. */
    CT_SIM_LIST(ct_sim_routine) routines;
    CT_SIM_LIST(ct_sim_call) calls;
    CT_SIM_LIST(ct_sim_span) spans;
    /* The first is the dynamic memory, which has a launch's bytes on top of its own. */
    CT_SIM_LIST(ct_sim_span) shared;
    /* The address of the first byte of a block's memory, which those offsets count from. */
    int32_t shared_start;
    /* The first stands for any whole frame. */
    CT_SIM_LIST(ct_sim_span) objects;
    ct_sim_footprint footprint;
    /* Only a race can tell a block what another has done, and only barriers order its threads. */
    bool has_independent_blocks;
    size_t *parameter_sizes, argument_bytes;
    bool needs_arguments_address;
    /* Holds rewritten operands, and the texts of instructions. */
    ct_sim_arena arena;
} ct_sim_kernel;

static inline const ct_sim_statement *ct_sim_statement_of(const ct_sim_kernel *kernel,
                                                          const ct_sim_instruction *instruction)
{
    return &kernel->statements.items[instruction->ordinal];
}

void ct_sim_free_kernel(ct_sim_kernel *kernel);

#endif
