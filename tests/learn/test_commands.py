"""tricine learn, adopt and evaluate, with the built-in model on very small stacks."""
import csv
import os
import time
import unittest
from pathlib import Path
from unittest import mock

import h5py
import numpy as np
from harness import CommandTest, voxels, write_nifti

ONE_THREAD = ("--threads", 1, "--device", "cpu")


class LearningTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.folder / "data")))

    def write_subject(self, name: str, seed: int) -> Path:
        """Two frames of a noisy ring round a disc, in ACDC's layout."""
        folder = self.folder / name
        folder.mkdir()
        (folder / "Info.cfg").write_text("ED: 1\nES: 2\n")
        radius = np.hypot(*np.mgrid[-24:24, -24:24])[..., None]
        for frame, cavity in (1, 12), (2, 8):
            labels = np.select([radius < cavity, radius < cavity + 5], [3, 2]).astype(np.uint8)
            image = np.array([0.4, 0, 0.2, 1])[labels] + np.random.default_rng(seed).normal(
                0, 0.02, labels.shape)
            for suffix, values in ("", image.astype(np.float32)), ("_gt", labels):
                write_nifti(folder / f"{name}_frame0{frame}{suffix}.nii.gz", values,
                            np.diag([1.5, 1.5, 10, 1]))
        return folder

    def write_study(self, name: str, seed: int) -> str:
        self.tricine("run", self.write_subject(name, seed), "-o", f"{name}.h5", *ONE_THREAD)
        self.tricine("approve", f"{name}.h5")
        return f"{name}.h5"

    def learn(self, output: str, *words: str) -> str:
        return self.tricine("learn", *words, "-o", output, "--steps", 1, *ONE_THREAD).stdout

    def attribute(self, file: str, name: str) -> str:
        with h5py.File(self.folder / file) as opened:
            return str(opened.attrs[name])

    def test_generations(self) -> None:
        studies = [self.write_study(f"secret{number}", number) for number in (1, 2)]
        built_in = self.tricine("adopt").stdout
        report = self.learn("first.h5", *studies)
        self.assertEqual(self.tricine("adopt").stdout, built_in)
        self.assertIn("reconstruction is as it was", report)
        [held] = [study for study in studies if study in report]
        first = (self.folder / "first.h5").read_bytes()
        self.assertNotIn(b"secret", first.lower())
        record = self.attribute("first.h5", "data")
        self.assertIn("non-commercial", record)
        self.assertEqual((record.count(": training"), record.count(": hold-out")), (1, 1))
        self.assertIn(self.attribute("first.h5", "parent"), built_in)

        time.sleep(1 - time.time() % 1)  # HDF5 would record whole seconds
        self.learn("again.h5", *reversed(studies))
        self.assertTrue((self.folder / "again.h5").read_bytes() == first)

        adopted = self.tricine("adopt", "first.h5").stdout
        (self.folder / "first.h5").unlink()
        self.tricine("run", held, "-o", held, *ONE_THREAD)
        self.assertIn(self.attribute(held, "model_name"), adopted)
        self.assert_refused("held out", "learn", held, "-o", "second.h5", *ONE_THREAD)
        self.assertIn(held, self.learn("second.h5", *studies))
        self.assertTrue(self.attribute("second.h5", "data").startswith(record))
        self.assert_refused("overwrite", "learn", *studies, "--model", "second.h5", "-o",
                            "./second.h5")

        for _ in range(2):
            self.assertNotEqual(self.tricine("adopt", "second.h5").stdout, adopted)
        self.assertEqual(self.tricine("adopt", "--back").stdout, adopted)
        self.assertEqual(self.tricine("adopt", "--back").stdout, built_in)
        self.assert_refused("no earlier one", "adopt", "--back")

    def test_refusals(self) -> None:
        study = self.write_study("one", 1)
        self.assert_refused("is no model", "learn", study, "-o", study)
        self.assert_refused("missing", "learn", study, "-o", "missing/model.h5")
        self.assert_refused("--steps", "learn", study, "-o", "model.h5", "--steps", 0, status=2)
        self.assert_refused("not a Tricine model", "adopt", study)
        self.tricine("approve", study, "--withdraw")
        self.assert_refused("approved", "learn", study, "-o", "model.h5", *ONE_THREAD)

    def test_damaged_adoption_is_not_passed_over(self) -> None:
        history = self.folder / "data/tricine/models/adopted.ini"
        history.parent.mkdir(parents=True)
        history.write_text("[adopted]\nformat_version=2\n")
        self.assert_refused("newer version", "adopt")
        history.write_text("[adopted]\nformat_version=1\nmodels=gone.h5;\n")
        self.assert_refused("--back", "run", self.write_subject("one", 1), "-o", "one.h5",
                            *ONE_THREAD)
        self.assertIn("built-in", self.tricine("adopt", "--back").stdout)

    def test_evaluate_agrees_with_run(self) -> None:
        (self.folder / "subjects").mkdir()
        (self.folder / "subjects/README.md").write_text("One phantom.")
        self.tricine("phantom", "-o", "subjects/=a.h5", "--size", "64,64,1,4")
        sampling = ("--acceleration", 3, "--pattern", "lattice", "--seed", 5)
        means = self.tricine("evaluate", "subjects", "-o", "scores.csv", *sampling, *ONE_THREAD)
        with open(self.folder / "scores.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([int(row["iteration"]) for row in rows], list(range(1, len(rows) + 1)))
        self.assertFalse(rows[0]["subject"].startswith("="))
        self.assertIn(f"{float(rows[-1]['psnr_db']):.2f}\n", means.stdout)

        self.tricine("simulate", "subjects/=a.h5", "-o", "scan.h5", *sampling)
        cines = []
        for scan, name in ("subjects/=a.h5", "full"), ("scan.h5", "under"):
            self.tricine("run", scan, "-o", f"{name}.h5", *ONE_THREAD)
            self.tricine("export", f"{name}.h5", "-o", name)
            cines.append(voxels(self.folder / name / "cine.nii.gz"))
        psnr = 10 * np.log10(cines[0].max() ** 2 / np.mean((cines[0] - cines[1]) ** 2))
        self.assertAlmostEqual(float(rows[-1]["psnr_db"]), psnr, delta=0.05)

        os.replace(self.folder / "scan.h5", self.folder / "subjects/=a.h5")
        self.assert_refused("=a.h5: Slice 1 of the input is undersampled", "evaluate", "subjects",
                            "-o", "scores.csv", *ONE_THREAD)


if __name__ == "__main__":
    unittest.main()
