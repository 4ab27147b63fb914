"""Runs the compiled tests of the kernels."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness.miner import BUILD, run


def check_kernels(tests: str, *flags: str, sanitizer_tool: str | None = None) -> None:
    command = [BUILD / "gpu-tests", "--gtest_brief=1", f"--gtest_filter={tests}", *flags]
    if sanitizer_tool:
        sanitizer = shutil.which("compute-sanitizer", path=os.environ["PATH"] + ":/usr/local/cuda/bin")
        if not sanitizer:
            pytest.skip("compute-sanitizer is not installed")
        command = [Path(sanitizer), "--tool", sanitizer_tool, "--error-exitcode", 1, *command]
    result = run(*command, timeout=3600)
    print(result.stdout[-4000:] + result.stderr)
    assert result.returncode == 0
    assert re.search(r"\[  PASSED  \] [1-9]", result.stdout)
