/* Trials of where shared variables lie. Each gives the addresses of some. */
#include "trial.h"

#include <stdio.h>

#define SHARED(name, alignment, bytes) ".shared .align " #alignment " .b8 " #name "[" #bytes "];"
#define DYNAMIC(name, alignment) ".extern .shared .align " #alignment " .b8 " #name "[];"
#define MIXED SHARED(a, 1, 3) SHARED(b, 8, 24) SHARED(c, 4, 100) SHARED(d, 16, 16) SHARED(e, 2, 6)

static const struct {
    /* What the module and the kernel declare, and the names whose addresses are given. */
    const char *name, *module, *kernel, *shown;
} layouts[] = {
    {"in the kernel", DYNAMIC(x, 4), MIXED, "e d c b a x"},
    {"in the module", DYNAMIC(x, 4) MIXED, "", "e d c b a x"},
    {"with one unused", SHARED(m, 4, 400), SHARED(u, 16, 500) SHARED(a, 4, 4) SHARED(b, 4, 4),
     "b a"},
    {"of each linkage", SHARED(m, 4, 20) ".visible " SHARED(v, 4, 40) ".weak " SHARED(w, 4, 8),
     SHARED(a, 4, 4), "a m v w"},
    {"widely aligned", DYNAMIC(x, 4), SHARED(a, 4, 4) SHARED(b, 2048, 8), "a b x"},
    {"of dynamic arrays", DYNAMIC(x, 4) DYNAMIC(y, 1024) DYNAMIC(z, 128), SHARED(a, 4, 4),
     "a x y z"},
    {"of a dynamic array alone", DYNAMIC(x, 16), "", "x"},
    {"with a function's",
     ".func (.param .b32 at) own() { .reg .b32 %at;" SHARED(
         z, 4, 200) "mov.u32 %at, z; st.param.b32 [at], %at; ret; }" SHARED(m, 4, 20) DYNAMIC(x, 4),
     SHARED(a, 4, 4) "{ .param .b32 at; call (at), own, (); ld.param.b32 %index, [at]; }",
     "a m x %index"},
};

void visit_layout_trials(trial_visitor *visit, void *context)
{
    for (size_t index = 0; index < COUNT(layouts); index++) {
        trial it = begin_trial(1, 1, 1, "shared offsets %s", layouts[index].name);
        ct_text_printf(&it.declarations, "%s\n", layouts[index].module);
        emit(&it, "%s", layouts[index].kernel);
        char name[16];
        int length;
        for (const char *rest = layouts[index].shown; sscanf(rest, "%15s%n", name, &length) == 1;
             rest += length) {
            emit(&it, "mov.u32 %%word, %s;", name);
            emit_output(&it, "%word", 32);
        }
        finish_trial(&it, visit, context);
    }
}
