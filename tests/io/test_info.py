"""The command `tricine info`, and the options that it shares with the others."""
import os
import subprocess
import unittest
from pathlib import Path

import h5py
from scans import ScanTest, main, random_kspace, write_bart

SIEMENS = Path(os.environ.get("TRICINE_DATA", "")) / "siemens"


class InfoTest(ScanTest):
    def setUp(self) -> None:
        super().setUp()
        self.scan = write_bart(self.folder / "scan", random_kspace(2, 4, 3, 8, 6, step=4))

    def test_text(self) -> None:
        lines = self.succeed(os.environ["TRICINE"], "info", self.scan).splitlines()
        self.assertLessEqual({"Format: BART", "Matrix: 6 x 8", "Coils: 3", "Frames: 4",
                              "Acceleration (middle slice): 4.0", "Slice spacing (mm): unknown"},
                             set(lines))

    def test_spacing(self) -> None:
        self.assertEqual(self.info(self.scan, "--spacing", "1.5, 2,10")["spacing_mm"], [1.5, 2, 10])
        for bad in ("1,2", "1,5,1,5,10", "1,1,0", "1,1,-8", "1,1,nan", "1,1,8mm", ""):
            done = subprocess.run([os.environ["TRICINE"], "info", self.scan, "--spacing", bad],
                                  capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (2, ""), bad)
            self.assertIn("--spacing takes three lengths", done.stderr)

    def test_what_is_not_a_scan(self) -> None:
        self.assert_refused(self.scan, "just one cine", "2")
        self.assert_refused(self.folder, "no DICOM files")
        path = self.folder / "other"
        path.write_text("not a scan\n")
        self.assert_refused(path, "not a scan in a known format")
        for kind, name in (("study", "Tricine study"), ("model", "tricine-model")):
            with h5py.File(path, "w") as file:
                file.attrs["format"] = name
            self.assert_refused(path, f"Tricine {kind}, not a scan")
        os.mkfifo(self.folder / "pipe")
        self.assert_refused(self.folder / "pipe", "neither a file nor a folder")

    @unittest.skipUnless(SIEMENS.exists(), "The Siemens study is not at hand")
    def test_dicom_series(self) -> None:
        series = self.info(SIEMENS)["series"]
        self.assertEqual([entry["slices"] for entry in series if entry["chosen"]], [6])
        other = next(entry for entry in series if not entry["chosen"])
        for wanted in (other["name"], other["description"]):
            found = self.info(SIEMENS, "--series", wanted)
            chosen = [entry["description"] for entry in found["series"] if entry["chosen"]]
            self.assertEqual((found["slices"], chosen), (1, [other["description"]]))


if __name__ == "__main__":
    main()
