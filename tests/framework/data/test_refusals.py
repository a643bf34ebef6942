"""Wrong calls fail with their line and cause, and so do types that a GPU cannot run."""

import os
import re

import results

CAUSES = {
    "null_type": "a type is needed here",
    "null_buffer": "a buffer is needed here",
    "null_elements": "ct_from needs 2 elements",
    "negative_count": "cannot have -3 elements",
    "index": "no element [4] in a buffer of 4 x float",
    "lane_index": "no element [2] in a buffer of 2 x float2",
    "misalignment": "2 bytes is no multiple of the alignment of float, 4",
    "conversion": "float2 cannot become float3",
    "fold_operator": "3 is not CT_SUM, CT_MIN or CT_MAX",
    "reversed_range": "no float lies in [2, 1]",
    "empty_range": "no int32_t lies in [0.2, 0.8]",
    "low_range": "uint8_t holds [0, 255], and not all of [-8, 7]",
    "high_range": "half holds [-65504, 65504], and not all of [0, 100000]",
    "bit_field_range": "int4_pair.low holds [-8, 7], and not all of [0, 8]",
    "mean": "half cannot hold the mean -100000",
    "lane_range": "no padded.tag lies in [-9, -1]",
    "nan_range": "no float lies in [0, nan]",
    "modulus": "a modulus of 1 or more",
    "segment_type": "needs an integer type, not float",
    "segment_lengths": "has a length in [0, 0]",
    "segment_offset": "int8_t cannot hold the offset 128",
    "itself": "compares a buffer with itself",
    "counts": "cannot compare 4 x float with 5 x float",
    "types": "cannot compare 4 x float with 4 x int32_t",
    "scale": ".scale needs 4 x double",
    "negative_bound": "cannot be negative or NaN",
    "bitwise_bound": ".bitwise goes with no other option",
    "c2h_bound": ".c2h goes with no other bound",
    "depth": "a depth of 0 or more",
    "slack": "the slack must be finite",
    "vector_steps": "float2 is none",
    "grid": "no launch has 4294967296 blocks",
    "no_seeds": "the loop seed has no values",
    "no_draws": "the loop lane has no values",
    "no_step": "the loop n needs a step of 1 or more",
    "same_name": "the loop seed is inside another of that name",
    "deep": "loops nest at most 8 deep",
    "captures": "at most 16 values, and q is one more",
}


class Refusals(results.Verdicts):
    def test_each_wrong_call(self):
        cases = results.run("data_cases", "--filter", "refused/*").cases
        self.assertEqual(sorted(cases), sorted(f"refused/{name}" for name in CAUSES))
        for name, cause in CAUSES.items():
            case = cases[f"refused/{name}"]
            self.assertEqual(case["verdict"], "failed", name)
            self.assertRegex(case["message"], rf"cases\.c:[1-9]\d+: .*{re.escape(cause)}")

    def test_types_that_the_gpu_cannot_run(self):
        for architecture in (52, 53, 75, 80):
            environment = {**os.environ, "ARCHITECTURE": str(architecture)}
            result = results.run("data_cases", "--filter", "gpu/runs", env=environment)
            for name, least in {
                "float": 0,
                "fp8_e4m3": 0,
                "half2": 53,
                "complex_bfloat16": 80,
            }.items():
                if architecture >= least:
                    self.expect(result, f"gpu/runs,T={name}", "passed")
                    continue
                reason = (
                    f"{name} needs compute capability {least / 10}, "
                    f"and this GPU has {architecture / 10}"
                )
                self.expect(result, f"gpu/runs,T={name}", "failed", re.escape(reason))
