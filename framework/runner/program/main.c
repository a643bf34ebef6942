#include "runner/program/program.h"

/* Criterion's sandbox looks main up by name. */
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    return ct_main(argc, argv);
}
