/* A test executable from its command line to its exit status. */
#ifndef CT_RUNNER_PROGRAM_PROGRAM_H
#define CT_RUNNER_PROGRAM_PROGRAM_H

enum { CT_EXIT_FAILED = 1, CT_EXIT_MISUSED = 2 };

int ct_main(int argc, char **argv);

#endif
