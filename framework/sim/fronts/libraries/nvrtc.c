/* NVRTC is the toolkit's, but makes PTX with line information whatever it is asked for. */
#include "sim/fronts/libraries/real.h"

#include "sim/runtime/call.h"
#include "support/text.h"

#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    if (count < 0 || (count && !options))
        return NVRTC_ERROR_INVALID_INPUT;
    const char **changed = ct_runtime_new((size_t)(count + 1) * sizeof *changed);
    ct_text target = {0};
    bool has_lines = false;
    for (int index = 0; index < count; ++index) {
        const char *option = changed[index] = options[index], *machine = strstr(option, "sm_");
        has_lines |= !strcmp(option, "-G") || !strcmp(option, "--device-debug") ||
                     !strcmp(option, "-lineinfo") || !strcmp(option, "--generate-line-info");
        const bool names_target = machine == option || starts_with(option, "-arch") ||
                                  starts_with(option, "--gpu-architecture");
        if (machine && names_target && !target.length) {
            ct_text_printf(&target, "%.*scompute_%s", (int)(machine - option), option,
                           machine + strlen("sm_"));
            changed[index] = target.data;
        }
    }
    changed[count] = "-lineinfo";
    const nvrtcResult result = REAL(nvrtcCompileProgram)(program, count + !has_lines, changed);
    ct_text_free(&target);
    free(changed);
    return result;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes)
{
    return nvrtcGetPTXSize(program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image)
{
    return nvrtcGetPTX(program, image);
}
