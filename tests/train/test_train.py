"""`tricine train`, on beating discs."""
import csv
import subprocess
import unittest
from pathlib import Path

import h5py
import numpy as np
from harness import TRICINE, CommandTest, to_kspace, write_cfl, write_nifti

RECIPE = Path(__file__).with_name("tiny.ini")
OPTIONS = ["--threads", "1", "--device", "cpu"]


def discs() -> np.ndarray:
    """Labels, [x, y, slice, frame]."""
    x, y, _, frame = np.indices((24, 20, 2, 4))
    radius = np.hypot(x - 12, y - 10) - np.cos(np.pi * frame / 2)
    return np.select([radius < 4, radius < 7], [3, 2]).astype(np.uint8)


def weights(path: Path) -> bytes:
    with h5py.File(path) as model:
        return model["weights"][()].tobytes()


class Train(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        subject = self.folder / "subjects" / "disc"
        subject.mkdir(parents=True)
        (subject.parent / "README.md").write_text("Not a scan.")
        (subject / "Info.cfg").write_text("ED: 1\nES: 3\n")
        affine = np.diag([2, 2, 8, 1])
        write_nifti(subject / "disc_4d.nii.gz", discs() ** 2 + np.float32(1), affine)
        for frame in (1, 3):
            write_nifti(subject / f"disc_frame0{frame}_gt.nii.gz", discs()[..., frame - 1], affine)

    def test_a_killed_run_resumes_to_the_same_model(self) -> None:
        self.tricine("train", RECIPE, "-o", "whole.h5", *OPTIONS)
        with subprocess.Popen([TRICINE, "train", RECIPE, "-o", "killed.h5", *OPTIONS], text=True,
                              cwd=self.folder, stderr=subprocess.PIPE) as run:
            assert run.stderr
            next(line for line in run.stderr if "step 1000: validation" in line)
            run.kill()
        resumed = self.tricine("train", RECIPE, "-o", "killed.h5", *OPTIONS)
        self.assertNotIn("step 500: validation", resumed.stderr)
        self.assertEqual(weights(self.folder / "killed.h5"), weights(self.folder / "whole.h5"))

        with open(self.folder / "killed.h5.training" / "masks.csv") as log:
            rows = [row for row in csv.DictReader(log) if row["set"] == "training"]
        self.assertEqual([int(row["step"]) for row in rows], list(range(20, 1201, 20)))
        self.assertLess(float(rows[-1]["label_loss"]), float(rows[0]["label_loss"]) / 2)
        with h5py.File(self.folder / "killed.h5") as model:
            self.assertEqual(model.attrs["recipe"].strip(), RECIPE.read_text().strip())
            self.assertIn("Trained on discs.", model.attrs["data"])
        self.tricine("run", "subjects/disc", "-o", "study.h5", "--model", "killed.h5", *OPTIONS)

    def test_unlabelled_coil_data_continues_a_model(self) -> None:
        self.tricine("train", RECIPE, "-o", "parent.h5", "--assemble", *OPTIONS)
        (self.folder / "raw").mkdir()
        images = (discs() + 1.0)[:, :, None] * np.array([1, 0.5j])[:, None, None]
        write_cfl(self.folder / "raw" / "scan.cfl", to_kspace(images))
        (self.folder / "more.ini").write_bytes(
            b"\xef\xbb\xbf[recipe]\r\nname = more\r\n[stage raw]\r\ntask = cascade \r\n"
            b"networks = reconstruction, motion\r\ndata = raw\r\nshapes = 4x20x8\r\nsteps = 5\r\n"
            b"reconstruction_loss = 1\r\nregistration_loss = 0.1\r\n")
        self.tricine("train", "more.ini", "-o", "child.h5", "--model", "parent.h5", *OPTIONS)
        self.assertNotEqual(weights(self.folder / "child.h5"), weights(self.folder / "parent.h5"))
        with h5py.File(self.folder / "child.h5") as model:
            self.assertTrue(model.attrs["parent"].startswith("tiny "))
            self.assertIn("Trained on discs.", model.attrs["data"])

    def test_a_new_architecture_inherits_networks(self) -> None:
        self.tricine("train", RECIPE, "-o", "parent.h5", "--assemble", *OPTIONS)
        grow = ["train", "grown.ini", "-o", "child.h5", "--model", "parent.h5", "--assemble"]
        recipe = RECIPE.read_text().replace("[model]", "[model]\nseed = 2\ninherit = NAMES")
        networks = "reconstruction, motion, segmentation, refinement, locator"
        (self.folder / "grown.ini").write_text(recipe.replace("NAMES", networks))
        self.tricine(*grow, *OPTIONS)
        self.assertEqual(weights(self.folder / "child.h5"), weights(self.folder / "parent.h5"))
        (self.folder / "grown.ini").write_text(recipe.replace("NAMES", "encoder"))
        self.assert_refused("no network “encoder”", *grow, *OPTIONS)

    def test_faults_are_named(self) -> None:
        (self.folder / "model.h5.training").mkdir()
        train = ["train", RECIPE, "-o", "model.h5", *OPTIONS]
        self.assert_refused("not finished", *train, "--stage", "joint")
        self.assert_refused("no stage", *train, "--stage", "other", status=2)
        self.assert_refused("nowhere", *train, "--data", "nowhere")
        self.assert_refused("is no model", "train", RECIPE, "-o", "subjects/README.md", *OPTIONS)
        self.assert_refused("absent.ini", "train", "absent.ini", "-o", "model.h5")

    def test_a_checkpoint_of_other_settings_is_refused(self) -> None:
        short = RECIPE.read_text().replace("steps = 1200", "steps = 2")
        (self.folder / "short.ini").write_text(short)
        self.tricine("train", "short.ini", "-o", "model.h5", "--stage", "masks", *OPTIONS)
        (self.folder / "short.ini").write_text(short.replace("2x16x16", "4x16x16"))
        self.assert_refused("other settings", "train", "short.ini", "-o", "model.h5", *OPTIONS)


if __name__ == "__main__":
    unittest.main()
