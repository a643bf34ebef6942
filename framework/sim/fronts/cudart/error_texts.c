/* Runs during the build, linked with the toolkit's own runtime, which needs no driver for this. It
 * prints cudaGetErrorName and cudaGetErrorString as C. */
#include <cuda_runtime_api.h>

#include <stdio.h>
#include <string.h>

static void print_text(const char *text)
{
    printf("return \"");
    for (; *text; ++text)
        printf(strchr("\"\\?", *text) ? "\\%c" : "%c", *text);
    printf("\";\n");
}

static void print_function(const char *name, const char *(*text_of)(cudaError_t))
{
    const char *unknown = text_of((cudaError_t)(cudaErrorApiFailureBase - 1));
    printf("const char *%s(int error)\n{\n    switch (error) {\n", name);
    for (int error = 0; error <= cudaErrorApiFailureBase; ++error)
        if (strcmp(text_of((cudaError_t)error), unknown) != 0) {
            printf("    case %d: ", error);
            print_text(text_of((cudaError_t)error));
        }
    printf("    default: ");
    print_text(unknown);
    printf("    }\n}\n");
}

int main(void)
{
    print_function("cudaGetErrorName", cudaGetErrorName);
    print_function("cudaGetErrorString", cudaGetErrorString);
    return fflush(stdout) != 0;
}
