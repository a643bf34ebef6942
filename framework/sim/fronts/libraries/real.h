/* The toolkit's own cuRAND and NVRTC, which need no GPU for what is asked of them. */
#ifndef CT_SIM_FRONTS_LIBRARIES_REAL_H
#define CT_SIM_FRONTS_LIBRARIES_REAL_H

/* The toolkit's function of that name. The process ends with a skip if there is none. */
#define REAL(name) ((__typeof__(&name))ct_real_function(#name))
void *ct_real_function(const char *name);

#endif
