"""run, export, simulate and phantom, with the shipped model on small stacks."""
import json
import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

import h5py
import nibabel as nib
import numpy as np
from harness import TRICINE, CommandTest, read_cfl, to_kspace, voxels, write_cfl, write_nifti

SHAPE = (33, 28, 2, 3)
OBLIQUE = np.array([[0.9, -1.6, 0, 12], [1.2, 1.2, 0, -30], [0, 0, -8, 5], [0, 0, 0, 1]])


def make_cine(seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).uniform(1, 200, SHAPE).astype(np.float32)


def make_coil_images() -> np.ndarray:
    """[x, y, coil, slice, frame], whose root sum of squares is make_cine()."""
    x = np.linspace(0.2, 1.2, SHAPE[0])[:, None, None, None]
    return np.stack([make_cine() * np.cos(x) * np.exp(1j * x), make_cine() * np.sin(x) * 1j], 2)


class RunTest(CommandTest):
    def write_cine(self, name: str = "in.nii.gz", seed: int = 0) -> Path:
        return write_nifti(self.folder / name, make_cine(seed), OBLIQUE)

    def test_exports_lie_on_the_input(self) -> None:
        done = self.tricine("run", self.write_cine(), "-o", "s.h5", "--threads", 1)
        self.assertIn("LV ejection fraction", done.stdout)
        self.tricine("export", "s.h5", "-o", "out/a", "--motion", "1:3")
        out = self.folder / "out/a"
        np.testing.assert_array_equal(voxels(out / "cine.nii.gz"), make_cine())
        self.assertEqual(voxels(out / "labels.nii.gz").dtype, np.uint8)
        for name, shape in ("labels", SHAPE), ("motion_1_3", (*SHAPE[:3], 1, 3)):
            image = nib.load(out / f"{name}.nii.gz")
            self.assertEqual(image.shape, shape)
            np.testing.assert_allclose(image.affine, OBLIQUE, atol=1e-4)
        self.assertIn("lv_mass_g", json.loads((out / "measurements.json").read_text()))
        self.assertEqual({path.name for path in self.folder.iterdir()},
                         {"in.nii.gz", "s.h5", "out"})

    def test_simulate_keeps_phase_and_coils(self) -> None:
        kspace = to_kspace(make_coil_images())
        write_cfl(self.folder / "full.cfl", kspace)
        self.tricine("simulate", "full.cfl", "-o", "scan.h5", "--acceleration", 3)
        self.assert_refused("holds only input", "export", "scan.h5", "-o", "out")
        self.assert_refused("undersampled already", "simulate", "scan.h5", "-o", "twice.h5")
        self.assertIn("spacing is unknown", self.tricine("run", "scan.h5", "-o", "s.h5").stderr)
        self.tricine("export", "s.h5", "-o", "out", "--format", "bart", "--all-iterations")
        out = self.folder / "out"
        kept = read_cfl(out / "kspace.cfl")
        acquired = kept != 0
        self.assertAlmostEqual(acquired.mean(), 1 / 3, delta=0.05)
        np.testing.assert_allclose(kept[acquired], kspace[acquired], atol=0.01)
        np.testing.assert_allclose(voxels(out / "reference.nii.gz"), make_cine(), atol=0.01)
        self.assertIsNone(json.loads((out / "measurements.json").read_text())["lv_edv_ml"])
        iterations = len(list(out.glob("iteration_*_labels.nii.gz")))
        self.assertEqual(len(list(out.glob("iteration_*_motion_*"))), iterations)
        np.testing.assert_allclose(read_cfl(out / f"iteration_{iterations}_cine.cfl"),
                                   read_cfl(out / "cine.cfl"), atol=0.01)

    def test_simulate_follows_its_seed(self) -> None:
        def samples(seed: int) -> np.ndarray:
            self.tricine("simulate", "in.nii.gz", "-o", "scan.h5", "--seed", seed,
                         "--acceleration", 2)
            with h5py.File(self.folder / "scan.h5") as file:
                self.assertTrue(file["input"].attrs["simulated"])
                return file["input/1/samples"][:]

        self.write_cine()
        self.assertTrue(np.array_equal(samples(5), samples(5)))
        self.assertFalse(np.array_equal(samples(5), samples(6)))

    def test_phantom_is_labelled_and_gives_its_truth(self) -> None:
        made = self.tricine("phantom", "-o", "p.h5", "--size", "48,40,1,4", "--undersampled")
        true_ef = made.stdout.split("ejection fraction:")[1].split()[0]
        done = self.tricine("run", "p.h5", "-o", "p.h5")
        self.assertRegex(done.stdout, f"True LV EF of the phantom +{true_ef}")
        self.tricine("export", "p.h5", "-o", "out")
        self.assertTrue(json.loads((self.folder / "out/provenance.json").read_text())["synthetic"])

    def test_bad_input(self) -> None:
        whole = self.write_cine("whole.nii").read_bytes()
        (self.folder / "cut.nii").write_bytes(whole[:len(whole) // 2])
        (self.folder / "empty.nii").touch()
        kspace = to_kspace(make_coil_images())
        kspace[3, 4, 1, 1, 2] = np.nan
        write_cfl(self.folder / "nan.cfl", kspace)
        for name, cause in (("none.nii", "No such file"), ("cut.nii", "truncated"),
                            ("empty.nii", "is empty"), ("nan.cfl", "not finite")):
            self.assert_refused(cause, "run", name, "-o", "s.h5")
            self.assert_refused(name, "export", name, "-o", "out")
        self.assert_refused("No such file", "run", "whole.nii", "-o", "none/s.h5")
        self.assert_refused("cut.nii", "run", "whole.nii", "-o", "s.h5", "--model", "cut.nii")

    def test_without_a_vulkan_driver(self) -> None:
        none = os.environ | {"VK_ICD_FILENAMES": "none.json"}
        self.assert_refused("Vulkan", "run", self.write_cine(), "-o", "s.h5", "--device", "vulkan",
                            env=none)
        self.tricine("run", "in.nii.gz", "-o", "s.h5", "--device", "auto", env=none)

    def test_wrong_usage(self) -> None:
        for cause, words in (("-o", "run a"), ("--device", "run a -o b --device tpu"),
                             ("--threads", "run a -o b --threads -1"),
                             ("--motion", "export a -o b --motion 3"),
                             ("--format", "export a -o b --format png"),
                             ("--acceleration", "simulate a -o b --acceleration 0"),
                             ("--size", "phantom -o b --size 9"),
                             ("--shard", "batch a -o b --shard 3/2")):
            self.assert_refused(cause, *words.split(), status=2)

    def test_no_input_is_overwritten(self) -> None:
        self.write_cine("cine.nii.gz")
        self.assert_refused("not a study", "run", "cine.nii.gz", "-o", "cine.nii.gz")
        self.tricine("run", "cine.nii.gz", "-o", "s.h5")
        self.assert_refused("overwrite the input", "simulate", "s.h5", "-o", "s.h5")
        self.assert_refused("cine.nii.gz", "export", "s.h5", "-o", ".")
        self.assert_refused("from 1 to 3", "export", "s.h5", "-o", "out", "--motion", "1:4")
        self.tricine("export", "s.h5", "-o", "out")
        self.tricine("export", "s.h5", "-o", "out")

    def test_full_disk_leaves_nothing(self) -> None:
        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

        self.tricine("run", self.write_cine(), "-o", "s.h5")
        self.assert_refused("too large", "run", "in.nii.gz", "-o", "s.h5", preexec_fn=limit)
        self.assert_refused("too large", "export", "s.h5", "-o", "out", preexec_fn=limit)

    def test_interruption_leaves_nothing(self) -> None:
        write_nifti(self.folder / "in.nii", np.tile(make_cine(), (1, 1, 30, 8)), OBLIQUE)
        with subprocess.Popen([TRICINE, "run", "in.nii", "-o", "s.h5"], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (self.folder / ".s.h5.draft").exists():
                time.sleep(0.005)
            process.terminate()
        self.assertEqual(process.returncode, 1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["in.nii"])

    def test_batch(self) -> None:
        for seed, name in enumerate(["a/cine.nii", "b/cine.nii", "c/solo.nii.gz"]):
            (self.folder / name).parent.mkdir()
            self.write_cine(name, seed)
        (self.folder / "bad.nii").write_text("no scan")
        inputs = ["c/solo.nii.gz", "bad.nii", "b/cine.nii", "a/cine.nii", "./a/cine.nii"]
        first = self.tricine("batch", *inputs, "-o", "out", "--shard", "2/2")
        self.assertEqual(first.stdout, "done\tb/cine.nii\tout/b_cine.h5\n"
                                       "done\tc/solo.nii.gz\tout/solo.h5\n")
        for name in ".a_cine.h5.draft", "a_cine.h5.journal":  # as a kill leaves them
            (self.folder / "out" / name).touch()
        rest = self.tricine("batch", *inputs, "-o", "out", status=1)
        self.assertEqual([line.split()[0] for line in rest.stdout.splitlines()],
                         ["done", "skipped", "failed", "skipped"])
        self.assertIn("bad.nii", rest.stderr)
        self.assertEqual({path.name for path in (self.folder / "out").iterdir()},
                         {"a_cine.h5", "b_cine.h5", "solo.h5"})
        # Another scan of the same name does not pass for finished.
        other = self.tricine("batch", self.write_cine("solo.nii", 9), "-o", "out", status=1)
        self.assertIn("different input", other.stderr)


if __name__ == "__main__":
    unittest.main()
