"""A library's own kernels, launchers, structs and enums; and kernels that must not compile."""

import re

import harness
from workplace import FILES, TEST, Workplace, needs_nvcc

LIBRARY = """#include <stdexcept>
void missing_from_the_link();
int calls;
namespace lib {
struct pair { int key; float value; };
enum class way { low = 1, high = 7 };
enum plain { FEW = 2, MANY = 7 };
template <class T> __global__ void fill(T *out) { *out = 7; }
template <class T> __global__ void fill(T *out, int) { *out = 8; }
template <way WAY> __global__ void by_way(pair *out) { *out = {(int)WAY, 7}; }
template <class T> void start(T *out) { fill<<<1, 1>>>(out, 0); }
template <class T> cudaError_t start(T *out, cudaStream_t stream)
{ ++calls; fill<<<1, 1, 0, stream>>>(out); return cudaSuccess; }
template <class T> void insist(T *out)
{ for (int threads = 2048; fill<<<1, threads>>>(out), cudaGetLastError(); threads -= 64) {} }
template <class T> void insist_and_stray(T *out) { insist(out); fill<<<1, 1>>>(out + 1); }
template <class T> void refuse(T *) { throw std::runtime_error("not today"); }
}
int main() { missing_from_the_link(); }
"""
PTX = """// .entry eight()
.version 8.0
.target sm_80
.address_size 64
.visible .entry seven(.param .u64 .ptr .global .align 1 out)
{ .reg .b64 %a; ld.param.u64 %a, [out]; st.u32 [%a], 7; ret; }
"""
OWN_TYPES = """#include <cuterion/cuterion.h>
CT_CUDA_STRUCT(pair, lib::pair, int32_t key; float value;);
CT_CUDA_ENUM(way, lib::way, low = 1, high = 7);
CT_KERNEL(by_way, CT_EXISTING("lib.cu", lib::by_way<WAY>), T *out);
CT_TEST(own, types, "", CT_RUNS(by_way), CT_AXIS(T, pair), CT_AXIS(WAY, low, high))
{
    ct_buffer *out = ct_alloc(p->T, 1);
    ct_launch(by_way, ct_grid(1, 1), out);
    cr_assert_eq(((const pair *)ct_read(out))->key, p->WAY);
}
"""


def existing(kind, symbol):
    declaration = f'{kind}(fill, CT_EXISTING("lib.cu", {symbol})'
    return TEST.replace('CT_KERNEL(fill, "fill.inl"', declaration)


@needs_nvcc
class Existing(Workplace):
    def check(self, test, status, text, *words):
        self.write({"test.c": test, "lib.cu": LIBRARY})
        return self.expect(status, text, *words, backend="sim")

    def test_the_overload_with_these_parameters(self):
        result = self.check(existing("CT_KERNEL", "lib::fill<T>"), 0, "2 passed")
        self.assertEqual(result.stderr, "")
        self.expect(1, "lib.cu is CUDA C.., which needs")

    def test_a_kernel_of_another_compiler(self):
        self.write({"fill.ptx": PTX})
        test = TEST.replace('"fill.inl"', 'CT_EXISTING("fill.ptx", seven)')
        test = re.sub(r"CT_AXIS\(T, [^)]*\)", "CT_AXIS(T, int32_t)", test)
        self.check(test, 0, "1 passed")
        self.write({"fill.ptx": PTX.replace(", 7;", ", 8;")})
        self.check(test, 1, "1 failed")
        self.check(test.replace("seven", "sevn"), 1, "no .entry named sevn; did you mean seven")
        self.check(test.replace("T *out)", "T *out, int n)"), 1, "has 1 parameters, not 2")
        self.write({"fill.ptx": PTX.replace(".u64 .ptr .global .align 1 out", ".b8 out[12]")})
        self.check(test, 1, "parameter 1 of seven has 12 bytes")

    def test_another_signature_does_not_compile(self):
        test = existing("CT_KERNEL", "lib::fill<T>").replace("T *out)", "const T *out)")
        self.check(test, 1, r"test.c\(3\): error")

    def test_a_launcher_gets_the_stream_if_it_can_take_one(self):
        test = existing("CT_FUNCTION", "lib::start").replace(
            "ct_grid(1, 1)", "ct_via(CT_ROUTE_GRAPH)"
        )
        self.check(test, 0, "2 passed")

    def test_a_launcher_that_throws(self):
        self.check(existing("CT_FUNCTION", "lib::refuse<T>"), 1, "(?s)not today.*2 failed")

    def test_refused_launches_neither_fail_a_launcher_nor_hide_a_finding(self):
        self.check(existing("CT_FUNCTION", "lib::insist<T>"), 0, "2 passed")
        self.check(existing("CT_FUNCTION", "lib::insist_and_stray<T>"), 1, "out of bounds")

    def test_a_launcher_in_a_library_that_is_built(self):
        self.write(
            {
                "lib.h": "void seven(int *out);\nvoid seven(float *out);\n",
                "built.cu": LIBRARY.replace("int main", "static inline void unused")
                + "void seven(int *out) { lib::start(out, 0); }\n"
                + "void seven(float *out) { lib::start(out, 0); }\n",
            }
        )
        nvcc = harness.settled()["sim_nvcc"].split("\t")
        harness.run(*nvcc, "-w", "-lib", "built.cu", "-o", "libbuilt.a", cwd=self.folder)
        test = existing("CT_FUNCTION", "seven").replace("lib.cu", "lib.h")
        self.check(test, 0, "2 passed", "-L.", "-lbuilt")

    def test_two_files_that_define_the_same_names(self):
        self.write({"twin.cu": LIBRARY.replace("= 7;", "= 9;")})
        other = existing("CT_KERNEL", "lib::fill<T>").replace("lib.cu", "twin.cu")
        other = other.replace("(fill", "(twin")
        self.check(existing("CT_KERNEL", "lib::fill<T>") + other, 1, "2 passed, 2 failed")

    def test_a_struct_and_an_enum_are_held_to_the_library(self):
        self.check(OWN_TYPES, 0, r"(?s)way=high.*2 passed", "--verbose")
        self.check(OWN_TYPES.replace("high = 7", "high"), 1, "takes lib::way::high to be 2")
        swapped = OWN_TYPES.replace("int32_t key; float value;", "float value; int32_t key;")
        self.check(swapped, 1, "pair is not laid out as declared")

    def test_a_template_takes_them_from_its_header(self):
        kernel = "__global__ void CT(by_way)(T *out) { *out = {WAY == lib::MANY ? 7 : 2, 0}; }\n"
        self.write({"lib.cuh": LIBRARY[: LIBRARY.index("int main")]})
        self.write({"way.cu": f'#include "lib.cuh"\n{kernel}'})
        test = OWN_TYPES.replace('CT_EXISTING("lib.cu", lib::by_way<WAY>)', '"way.cu"')
        test = test.replace(
            "CT_CUDA_ENUM(way, lib::way, low = 1, high = 7)", "enum { FEW = 2, MANY = 7 }"
        )
        test = test.replace("low, high", "FEW, MANY")
        self.check(test, 0, "2 passed")
        self.check(test.replace("MANY = 7", "MANY"), 1, "takes lib::MANY to be 3")


class CompileErrors(Workplace):
    def check(self, backend):
        self.write(
            {"fill.inl": FILES["fill.inl"] + 'CT_STATIC_ASSERT_(sizeof(T) < 8, "too wide");\n'}
        )
        self.write({"list.h": "#define TYPES(X) X(float) X(double)\n"})
        for option, status, text in (
            ('sizeof(T) == 8, "too wide"', 0, "2 passed"),
            ('sizeof(T) == 8, "too long"', 1, 'test.c:4: .*"too long", but .* another: .*too wide'),
            ('1, "too wide"', 1, "(?s)T=float.*but it compiles.*1 passed, 1 failed"),
        ):
            with self.subTest(option):
                test = TEST.replace("CT_RUNS", f"CT_COMPILE_ERROR({option}), CT_RUNS")
                self.write({"test.c": test})
                self.expect(status, text, "--strict", backend=backend)
        self.write({"fill.inl": FILES["fill.inl"]})
        self.expect(1, "0 passed, 2 failed", backend=backend)

    def test_with_the_c_compiler(self):
        self.check("host")

    @needs_nvcc
    def test_with_nvcc(self):
        self.check("sim")
