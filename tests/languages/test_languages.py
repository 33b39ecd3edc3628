"""The catalogues in po/, and what the command does under a German locale."""
import os
import subprocess
import unittest
from pathlib import Path

import h5py
from harness import CommandTest

ROOT = Path(os.environ["TRICINE_TESTS"]).parent
KEYWORDS = ["_", "N_", "C_:1c,2", "NC_:1c,2"]


class LanguageTest(CommandTest):
    def tool(self, *words: str | Path) -> None:
        done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_catalogues_are_complete(self) -> None:
        template = self.folder / "tricine.pot"
        self.tool("xgettext", "--from-code=UTF-8", "--files-from=po/POTFILES", "-o", template,
                  *(f"--keyword={keyword}" for keyword in KEYWORDS))
        languages = (ROOT / "po" / "LINGUAS").read_text().split()
        self.assertCountEqual(languages, [path.stem for path in ROOT.glob("po/*.po")])
        for language in languages:
            with self.subTest(language):
                self.tool("msgfmt", "--check", "-o", os.devnull, f"po/{language}.po")
                self.tool("msgcmp", "--no-fuzzy-matching", f"po/{language}.po", template)

    def measure(self, locale: str) -> tuple[str, dict[str, bytes]]:
        """What `run` says about scan.h5, and the files of numbers that follow from it."""
        environment = dict(os.environ, LC_ALL=locale, LANGUAGE="", LOCPATH=str(self.folder))
        said = self.tricine("run", "scan.h5", "-o", "study.h5", env=environment).stdout
        self.tricine("export", "study.h5", "-o", "out", env=environment)
        self.tricine("table", "study.h5", "-o", "out/table.csv", env=environment)
        (self.folder / "study.h5").unlink()
        out = (self.folder / "out").rename(self.folder / f"out-{locale}")
        return said, {name: (out / name).read_bytes()
                      for name in ("measurements.json", "table.csv")}

    def test_german_changes_the_words_but_not_the_files(self) -> None:
        self.tool("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.tricine("phantom", "-o", "scan.h5", "--size", "96,96,3,4")
        english, english_files = self.measure("C.UTF-8")
        german, german_files = self.measure("de_DE.UTF-8")
        self.assertRegex(english, r"LV ejection fraction +\d+\.\d")
        self.assertRegex(german, r"LV-Ejektionsfraktion +\d+,\d")
        self.assertEqual(german_files, english_files)

    def test_notes_are_stored_in_english_and_shown_translated(self) -> None:
        self.tool("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        german = dict(os.environ, LC_ALL="de_DE.UTF-8", LANGUAGE="", LOCPATH=str(self.folder))
        self.tricine("phantom", "-o", "scan.h5", "--size", "64,64,1,4")
        self.tricine("simulate", "scan.h5", "-o", "fast.h5", "--acceleration", "4", "--seed", "7",
                     env=german)
        with h5py.File(self.folder / "fast.h5") as study:
            self.assertEqual(study["input"].attrs["notes"], "Undersampled 4-fold afterwards, "
                             "with the random pattern and seed “7”.")
        shown = self.tricine("info", "fast.h5", env=german).stdout
        self.assertRegex(shown, "Nachträglich 4-fach .* „7“")
        self.assertEqual(self.tricine("info", "fast.h5", "--json", env=german).stdout,
                         self.tricine("info", "fast.h5", "--json").stdout)


if __name__ == "__main__":
    unittest.main()
