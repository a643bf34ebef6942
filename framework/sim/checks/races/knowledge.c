#include "sim/checks/races/knowledge.h"

#include "sim/table.h"

typedef ct_sim_knowledge node;

struct ct_sim_knowledge {
    /* Of a branch, the bits above `bit`, which all of its keys share. */
    uint64_t key;
    /* The highest bit in which its keys differ; 0 in a leaf. */
    uint64_t bit;
    node *sides[2];
    uint32_t time, holders;
};

enum { NODES_AT_ONCE = 512 };

static CT_SIM_LIST(node *) batches;
static node *spare;

/* The threads of a warp mostly learn the same thing in turn. */
static struct {
    node *one, *other, *result;
} last_join;

static node *make(node value)
{
    if (!spare) {
        spare = *CT_SIM_ADD(batches) = ct_sim_zeros(NODES_AT_ONCE * sizeof(node));
        for (size_t index = 1; index < NODES_AT_ONCE; ++index)
            spare[index - 1].sides[0] = &spare[index];
    }
    node *made = spare;
    spare = made->sides[0];
    *made = value;
    made->holders = 1;
    return made;
}

static node *hold(node *tree)
{
    if (tree)
        tree->holders += 1;
    return tree;
}

static void drop(node *tree)
{
    while (tree && --tree->holders == 0) {
        node *next = tree->sides[1];
        drop(tree->sides[0]);
        tree->sides[0] = spare;
        spare = tree;
        tree = next;
    }
}

static uint64_t above(uint64_t key, uint64_t bit)
{
    return bit ? key & ~(2 * bit - 1) : key;
}

static node *branch(uint64_t key, uint64_t bit, node *low, node *high)
{
    return make((node){.key = above(key, bit), .bit = bit, .sides = {low, high}});
}

static bool has_sides(const node *tree, node *const sides[2])
{
    return tree->sides[0] == sides[0] && tree->sides[1] == sides[1];
}

/* The caller holds the result, which is one of the two wherever that is enough. */
static node *join(node *wide, node *narrow)
{
    if (wide == narrow || !wide || !narrow)
        return hold(wide ? wide : narrow);
    if (wide->bit < narrow->bit)
        return join(narrow, wide);
    if (above(narrow->key, wide->bit) != wide->key) {
        const uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(wide->key ^ narrow->key));
        return wide->key & bit ? branch(wide->key, bit, hold(narrow), hold(wide))
                               : branch(wide->key, bit, hold(wide), hold(narrow));
    }
    if (!wide->bit)
        return hold(wide->time > narrow->time ? wide : narrow);

    const bool is_level = wide->bit == narrow->bit;
    node *sides[2];
    for (int side = 0; side < 2; ++side) {
        node *below = side == ((narrow->key & wide->bit) != 0) ? narrow : NULL;
        sides[side] = join(wide->sides[side], is_level ? narrow->sides[side] : below);
    }
    node *same = has_sides(narrow, sides) ? narrow : has_sides(wide, sides) ? wide : NULL;
    if (!same)
        return branch(wide->key, wide->bit, sides[0], sides[1]);
    drop(sides[0]);
    drop(sides[1]);
    return hold(same);
}

static void replace(node **holder, node *tree)
{
    drop(*holder);
    *holder = tree;
}

uint32_t ct_sim_known_time(const ct_sim_knowledge *knowledge, uint64_t key)
{
    while (knowledge && knowledge->bit)
        knowledge = knowledge->sides[(key & knowledge->bit) != 0];
    return knowledge && knowledge->key == key ? knowledge->time : 0;
}

void ct_sim_learn_time(ct_sim_knowledge **knowledge, uint64_t key, uint32_t time)
{
    if (ct_sim_known_time(*knowledge, key) >= time)
        return;
    node *leaf = make((node){.key = key, .time = time});
    replace(knowledge, join(*knowledge, leaf));
    drop(leaf);
}

void ct_sim_learn(ct_sim_knowledge **knowledge, ct_sim_knowledge *other)
{
    if (!other || other == *knowledge)
        return;
    if (!*knowledge) {
        *knowledge = hold(other);
        return;
    }
    if (*knowledge != last_join.one || other != last_join.other) {
        replace(&last_join.result, join(*knowledge, other));
        replace(&last_join.one, hold(*knowledge));
        replace(&last_join.other, hold(other));
    }
    replace(knowledge, hold(last_join.result));
}

void ct_sim_forget(ct_sim_knowledge **knowledge)
{
    replace(knowledge, NULL);
}

void ct_sim_forget_everything(void)
{
    while (batches.count)
        free(batches.items[--batches.count]);
    spare = last_join.one = last_join.other = last_join.result = NULL;
}
