"""scripts/check_layout.py, on a small made-up tree."""

import pytest

from harness.miner import ROOT, run

GOOD = {
    "src/algo/registry.cpp": "FAMILY(moonhash)",
    "src/algo/moonhash/algorithm.cpp": '#include "algo/dag/input.hpp"\nFamily algorithms() {',
    "src/algo/dag/input.hpp": "",
    "kernels/moon_2/cuda.cu": "#include <cuda_runtime.h>",
    "src/backend/cuda/backend.cu": '#include "cuda/runtime.cuh"',
    "src/cli/arguments.cpp": "// Moonhash may be named in the help.",
    "src/rig/card.cpp": '#include "algo/algorithm.hpp"\n// An adage.',
}


def check(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return run(ROOT / "scripts/check_layout.py", folder)


def test_a_good_tree_passes(tmp_path):
    result = check(tmp_path, GOOD)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("src/pool/job.hpp", "bool is_moonhash;", "names moonhash"),
        ("src/api/page/page.js", "// For MoonHash.", "names moonhash"),
        ("src/worker/loop.cpp", "if (hasDagSize)", "names dag"),
        ("src/rig/work/source.cpp", 'name == "moon_2"', "names moon_2"),
        ("src/cli/hash.cpp", '#include "algo/moonhash/job.hpp"', "one algorithm's"),
        ("src/algo/algorithm.cpp", '#include "moon_2/program.hpp"', "one algorithm's"),
        ("src/backend/backend.hpp", "#include <CL/cl.h>", "one vendor's"),
        ("src/rig/devices.hpp", '#include "hardware/nvml/device.hpp"', "one vendor's"),
        ("src/algo/sunhash/coins.cpp", "Family algorithms() {", "has no line for this folder"),
    ],
)
def test_each_breach_is_named(name, text, complaint, tmp_path):
    result = check(tmp_path, GOOD | {name: text})
    assert result.returncode == 1
    assert result.stderr.startswith(f"{name}:1: ") and complaint in result.stderr
