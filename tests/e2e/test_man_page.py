"""The man page that the packages carry."""

import re

from harness.miner import RELEASE, ROOT, run


def test_it_has_every_command_of_the_help_with_all_its_flags() -> None:
    result = run(ROOT / "packaging/man-page.sh", RELEASE)
    assert result.returncode == 0, result.stderr
    text = result.stdout.replace("\\-", "-").replace("\\&", "").split("\n.SH FILES")[0]
    sections = dict(part.split("\n", 1) for part in text.split(".SS adit ")[1:])

    commands = re.findall(r"^  (\w\S*)", run(RELEASE, "--help").stdout, re.MULTILINE)
    assert "run" in commands and list(sections) == commands
    for command in commands:
        help_text = run(RELEASE, command, "--help").stdout
        entries = [
            line for line in help_text.splitlines() if line.startswith("  ") and "-h,--help" not in line
        ]
        assert " ".join(" ".join(entries).split()) in " ".join(sections[command].replace(".TP", "").split())
        assert sections[command].count(".TP") == sum(line[2] != " " for line in entries)
