/* Reports what it was compiled with. */
static __global__ void CT(describe)(int64_t *facts)
{
    facts[0] = sizeof(T);
    facts[1] = COLOUR;
#if COLOUR == COLOUR_BLUE
    facts[2] = 1;
#else
    facts[2] = 0;
#endif
    facts[3] = LEFT;
}
