#!/usr/bin/env python3
"""On a GPU: prints h100.txt, from Nsight Compute's counts for patterns.cu.

nvcc -arch=compute_80 -code=sm_90 patterns.cu labels.c -o patterns
./record.py ./patterns > h100.txt
"""

import csv
import subprocess
import sys

COLUMNS = {
    "global requests": [
        f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}.sum" for op in ("ld", "st", "atom")
    ],
    "global sectors": ["memory_l2_theoretical_sectors_global"],
    "local sectors": [f"l1tex__t_sectors_pipe_lsu_mem_local_op_{op}.sum" for op in ("ld", "st")],
    "shared wavefronts": [
        f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum" for op in ("ld", "st", "atom")
    ],
    "bank conflicts": [
        f"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{op}.sum"
        for op in ("ld", "st", "atom", "ldgsts")
    ],
}
# The counters above leave out the wavefronts of a cp.async.
OF_COPIES = "memory_l1_wavefronts_shared"


def profile(program):
    metrics = ",".join([OF_COPIES, *(name for names in COLUMNS.values() for name in names)])
    flags = "--clock-control none --cache-control none --csv --page raw --print-units base"
    return subprocess.check_output(
        ["ncu", *flags.split(), "--metrics", metrics, program], text=True
    )


def table(output):
    lines = output.splitlines()
    labels = [line.removeprefix("launch ") for line in lines if line.startswith("launch ")]
    _, *rows = csv.DictReader(line for line in lines if line.startswith('"'))
    assert len(rows) == len(labels)
    yield f"# {rows[0]['device__attribute_display_name']}, by record.py"
    yield f"# {', '.join(COLUMNS)}, launch"
    for label, row in zip(labels, rows):
        columns = {**COLUMNS, "shared wavefronts": [OF_COPIES]} if "copy" in label else COLUMNS
        counts = [sum(int(row[n].replace(",", "")) for n in names) for names in columns.values()]
        yield " ".join([*(f"{count:4}" for count in counts), label])


if __name__ == "__main__":
    print("\n".join(table(profile(sys.argv[1]))))
