/* Libraries that are loaded when a call needs them: a BLAS, and the toolkit's own cuRAND and NVRTC,
 * which need no GPU for what is asked of them. */
#ifndef CT_SIM_FRONTS_LIBRARIES_REAL_H
#define CT_SIM_FRONTS_LIBRARIES_REAL_H

/* If there is none, the process ends with a skip that says `what` to install. */
void *ct_function_of(const char *file, const char *what, const char *name);

/* The toolkit's function of that name. */
#define REAL(name) ((__typeof__(&name))ct_real_function(#name))
void *ct_real_function(const char *name);

#endif
