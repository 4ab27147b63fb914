"""Lists the registers, spills and shared memory of each kernel in a build, without a card."""

import argparse
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SHARED_LIMITS_KB = (227, 99, 64, 48)
# Each of KawPow's programs is another kernel. The table has the worst of these.
PROGRAMS = range(8)
USAGE = re.compile(r"entry function '(\w+)' for 'sm_(\d+)'.*?(\d+) bytes spill stores.*?Used (\d+) reg", re.S)


def output(*command: object, text: str | None = None) -> str:
    return subprocess.check_output(list(map(str, command)), input=text, text=True, stderr=subprocess.STDOUT)


def short_name(signature: str) -> str:
    name = re.sub(
        r"^void |adit::kernels::|\(anonymous namespace\)::|(equihash|cuckaroo|quantus)::", "", signature
    )
    name = re.sub(r"Design<Choice([\w, ]+?)u?>|(\d+)ul?\b", r"\1\2", name)
    return re.sub(r"\s", "", re.sub(r"(?<=[\w>])\(.*", "", name))


def kawpow_reports(build: Path, nvcc: str, architectures: list[int]) -> Iterator[tuple[str, str]]:
    for frame in build.glob("objects/kernels/kawpow/ptx/frame-*.ptx"):
        flavor = "meowpow" if frame.stem == "frame-16" else "progpowz"  # which has the longest programs
        source = build / "program.ptx"
        for architecture in architectures:
            for number in PROGRAMS:
                probe = [build / "resource-probe", "program", flavor, number, architecture]
                source.write_text(output(*probe, text=frame.read_text()))
                flags = [f"-arch=sm_{architecture}", "--resource-usage", "--cubin"]
                yield flavor, output(nvcc, *flags, source, "-o", build / "program.cubin")


def shared_memory(probe: Path, limit_kb: int) -> dict[str, int]:
    symbols = (line.split(" ", 2) for line in output("nm", "-C", "--defined-only", probe).splitlines())
    names = {hex(int(address, 16)): short_name(signature) for address, _, signature in symbols}
    requests = (line.split() for line in output(probe, "shared", limit_kb).splitlines())
    return {names.get(kernel, kernel): int(size) for kernel, size in requests}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("nvcc")
    parser.add_argument("architectures", type=int, nargs="+")
    options = parser.parse_args()
    build, architectures = options.build, options.architectures

    reports = [(path.parent.name, path.read_text()) for path in build.glob("objects/kernels/*/*.cu.o.log")]
    reports += kawpow_reports(build, options.nvcc, architectures)
    usage: defaultdict[tuple[str, str], dict[int, tuple[int, int]]] = defaultdict(dict)
    for module, report in reports:
        for symbol, architecture, spilled, registers in USAGE.findall(report):
            cells = usage[module, short_name(output("c++filt", symbol))]
            cells[int(architecture)] = max(
                cells.get(int(architecture), (0, 0)), (int(spilled), int(registers))
            )
    shared = [shared_memory(build / "resource-probe", limit) for limit in SHARED_LIMITS_KB]

    print("Registers a thread + bytes spilled, then KB of shared memory where a block may have so many.")
    print("A dash marks a form of a kernel that is not chosen there.\n")
    table = [["kernel", *(f"sm_{n}" for n in architectures), *(f"{kb} KB" for kb in SHARED_LIMITS_KB)]]
    for (module, name), cells in sorted(usage.items()):
        needs = [
            f"{count}+{spilled}" if spilled else str(count)
            for spilled, count in map(cells.__getitem__, architectures)
        ]
        sizes = [f"{requests[name] / 1024:.0f}" if name in requests else "-" for requests in shared]
        table.append([f"{module}: {name}", *needs, *sizes])
    width = max(len(row[0]) for row in table)
    for name, *figures in table:
        print(name.ljust(width) + "".join(figure.rjust(9) for figure in figures))


if __name__ == "__main__":
    main()
