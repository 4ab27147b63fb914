"""The solver at its full size on the emulated card, which needs 5 GB of memory."""

import re

import pytest

from harness.algorithms import EQUIHASH
from harness.miner import BUILD, run


@pytest.mark.parametrize("algorithm", EQUIHASH)
def test_finds_the_listed_solutions(algorithm):
    flags = ["--gtest_also_run_disabled_tests", f"--gtest_filter=*FullSize*/{algorithm}"]
    result = run(BUILD / "emulated-tests", *flags, timeout=7200)
    assert result.returncode == 0, result.stdout
    if "[  SKIPPED ]" in result.stdout:
        pytest.skip("there are no vectors")
    assert re.search(r"\[  PASSED  \] 1 ", result.stdout)
