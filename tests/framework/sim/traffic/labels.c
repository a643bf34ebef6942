/* Runs the patterns on a GPU, and prints each launch's name for record.py. */
#include "patterns.h"

#include <stdio.h>
#include <stdlib.h>

static void print_label(const char *label, int status)
{
    printf("launch %s\n", label);
    if (status)
        exit(EXIT_FAILURE);
}

int main(void)
{
    run_patterns(print_label);
}
