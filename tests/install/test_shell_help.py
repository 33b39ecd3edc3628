"""The man page and the bash completion agree with the built command."""
import os
import re
import subprocess
import unittest
from pathlib import Path

TRICINE = os.environ["TRICINE"]
RESOURCES = Path(os.environ["TRICINE_TESTS"]).parent / "resources"
COMPLETE = """
source "$1"
current=$2 previous=$3
COMP_WORDS=("${@:4}")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_tricine "$TRICINE" "$current" "$previous"
echo "${COMPREPLY[@]}"
"""


def subcommands() -> list[str]:
    """The first word of each line in the help's last paragraph, below its heading."""
    text = subprocess.check_output([TRICINE, "--help"], text=True)
    return [line.split()[0] for line in text.strip().split("\n\n")[-1].splitlines()[1:]]


def complete(*typed: str) -> list[str]:
    """What is offered for the last word. Straight after “=”, bash asks for an empty word."""
    words = ["tricine", *typed]
    current = "" if words[-1] == "=" else words[-1]
    return subprocess.check_output(
        ["bash", "-c", COMPLETE, "bash", RESOURCES / "completion.bash", current, words[-2], *words],
        text=True).split()


class ShellHelpTest(unittest.TestCase):
    def test_man_page_names_every_subcommand(self) -> None:
        page = (RESOURCES / "tricine.1.in").read_text()
        self.assertIn("run", subcommands())
        self.assertCountEqual(re.findall(r"\bCm (\w+)", page), subcommands())

    def test_completes_subcommands(self) -> None:
        self.assertEqual(complete(""), subcommands())
        self.assertEqual(complete("ph"), ["phantom"])

    def test_completes_options(self) -> None:
        self.assertEqual(complete("--v"), ["--version"])
        self.assertEqual(complete("run", "scan.h5", "--o"), ["--output"])
        self.assertEqual(complete("export", "--all"), ["--all-iterations"])

    def test_completes_choices(self) -> None:
        self.assertEqual(complete("run", "--device", ""), ["auto", "cpu", "vulkan"])
        self.assertEqual(complete("run", "--device", "="), ["auto", "cpu", "vulkan"])
        self.assertEqual(complete("export", "--format", "=", "d"), ["dicom"])

    def test_leaves_file_names_to_the_shell(self) -> None:
        for typed in (["scans/"], ["run", ""], ["run", "-o", "r"], ["run", "--model", ""]):
            self.assertEqual(complete(*typed), [], typed)


if __name__ == "__main__":
    unittest.main()
