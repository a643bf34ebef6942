/* Tells the library which line called it, so that a wrong call can name that line. */
#ifndef CUTERION_INTERNAL_CALL_SITE_H
#define CUTERION_INTERNAL_CALL_SITE_H

#include <cuterion/internal/common.h>

CT_BEGIN_C_

/* This thread's innermost CT_CALL_. Its file is NULL outside one. */
extern __thread ct_site_ ct_call_site_;

/* Gives the site that it replaces. */
static inline __attribute__((unused)) ct_site_ ct_enter_call_(const char *file, int line)
{
    const ct_site_ outer = ct_call_site_;
    ct_call_site_.file = file;
    ct_call_site_.line = line;
    return outer;
}

static inline __attribute__((unused)) void ct_leave_call_(const ct_site_ *outer)
{
    ct_call_site_ = *outer;
}

CT_END_C_

/* A public function that can be misused has a macro of its own name after its declaration:
 *
 *     #define ct_get(...) CT_CALL_(ct_get(__VA_ARGS__))
 *
 * The outer site comes back afterwards, since the arguments may make calls of their own. The
 * library's own calls keep the site of the user's. */
#if defined(CT_LIBRARY_) || defined(CT_SCANNING_) || defined(__CUDACC__)
#define CT_CALL_(...) __VA_ARGS__
#else
/* The runner takes this text out of failed assertions; see runner/criterion/messages.c. */
#define CT_CALL_(...)                                                                              \
    __extension__({                                                                                \
        const ct_site_ CT_PASTE_(ct_outer_site_, __COUNTER__)                                      \
            __attribute__((cleanup(ct_leave_call_), unused)) = ct_enter_call_(__FILE__, __LINE__); \
        __VA_ARGS__;                                                                               \
    })
#endif

#endif
