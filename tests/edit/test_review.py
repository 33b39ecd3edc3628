"""labels, approve and dataset, and what running again does to a person's work."""
import fcntl
import gzip
import json
import shutil
import unittest
from pathlib import Path

import h5py
import nibabel as nib
import numpy as np
from harness import CommandTest, real_data, voxels, write_nifti

SHAPE = (31, 26, 2, 4)
OBLIQUE = np.array([[0.9, -1.6, 0, 12], [1.2, 1.2, 0, -30], [0, 0, -8, 5], [0, 0, 0, 1]])
TINY_RECIPE = """
[recipe]
name = tiny
[model]
iterations = 2
motion_every = 2
refinements = 1
reconstruction = 16, 16
motion = 16, 16
segmentation = 16, 16
refinement = 16, 16
locator = 16, 16
[stage segmentation]
task = segment
networks = segmentation
data = set
shapes = 2x32x32
steps = 2
rate = 0.001
label_loss = 1
"""


def make_mask() -> np.ndarray:
    x, y, z = np.indices(SHAPE[:3])
    radius = np.hypot(x - 18, y - 11)
    return np.select([radius < 5 - z, radius < 8, np.hypot(x - 9, y - 13) < 6],
                     [3, 2, 1]).astype(np.uint8)


class ReviewTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.cine = np.random.default_rng(0).uniform(1, 200, SHAPE).astype(np.float32)
        write_nifti(self.folder / "in.nii", self.cine, OBLIQUE)
        write_nifti(self.folder / "mask.nii.gz", make_mask(), OBLIQUE)
        self.tricine("run", "in.nii", "-o", "s.h5")

    def export(self, study: str = "s.h5") -> tuple[np.ndarray, dict]:
        self.tricine("export", study, "-o", "out")
        return (voxels(self.folder / "out/labels.nii.gz"),
                json.loads((self.folder / "out/provenance.json").read_text()))

    def approve(self) -> None:
        self.tricine("labels", "s.h5", "--import", "mask.nii.gz", "--frame", 1,
                     "--ed", 1, "--es", 3)
        self.assertIn("approved_by Zoë", self.tricine("approve", "s.h5", "--by", "Zoë").stdout)

    def test_import_then_export_changes_no_voxel(self) -> None:
        predicted, _ = self.export()
        self.tricine("labels", "s.h5", "--import", "mask.nii.gz", "--frame", 2)
        labels, provenance = self.export()
        np.testing.assert_array_equal(labels[..., 1], make_mask())
        np.testing.assert_array_equal(labels[..., [0, 2, 3]], predicted[..., [0, 2, 3]])
        self.assertEqual(provenance["masks"][:2], [["predicted"] * 2, ["corrected"] * 2])

        self.tricine("labels", "s.h5", "--import", "out/labels.nii.gz", "--frame", 2)
        self.tricine("labels", "s.h5", "--undo")
        np.testing.assert_array_equal(self.export()[0], predicted)

        turned = nib.load(self.folder / "mask.nii.gz").as_reoriented([[2, -1], [0, 1], [1, -1]])
        nib.save(turned, self.folder / "turned.nii")
        self.tricine("labels", "s.h5", "--import", "turned.nii", "--frame", 2)
        np.testing.assert_array_equal(self.export()[0], labels)

    def test_import_checks_geometry_and_ids(self) -> None:
        mask, shifted = make_mask(), OBLIQUE.copy()
        shifted[0, 3] += 0.7
        for cause, values, affine in (
                ("voxels", mask[1:], OBLIQUE), ("spacing", mask, OBLIQUE * [1.2, 1, 1, 1]),
                ("position", mask, shifted), ("position", mask, OBLIQUE * [-1, 1, 1, 1]),
                ("frames", np.stack([mask] * 3, -1), OBLIQUE), ("label", mask * 2, OBLIQUE),
                ("swapped", np.uint8([0, 3, 2, 1])[mask], OBLIQUE),
                ("swapped", np.uint8([0, 1, 3, 2])[mask], OBLIQUE)):
            write_nifti(self.folder / "bad.nii", values, affine)
            self.assert_refused(cause, "labels", "s.h5", "--import", "bad.nii", "--frame", 1)
        self.assert_refused("1 to 4", "labels", "s.h5", "--import", "mask.nii.gz", "--frame", 5)
        self.assert_refused("--frame", "labels", "s.h5", "--import", "mask.nii.gz", status=2)

    def test_choices_reach_the_measurements(self) -> None:
        self.assert_refused("height", "labels", "s.h5", "--import", "mask.nii.gz", "--frame", 1,
                            "--height", "1.8")
        self.tricine("labels", "s.h5", "--height", 180, "--weight", 80, "--ed", 4, "--es", 2,
                     "--sex", "female", "--insertions", "250,130", "--heart-rate", 60)
        self.export()
        measured = json.loads((self.folder / "out/measurements.json").read_text())
        self.assertEqual([measured[key] for key in ("ed_frame", "es_frame", "bsa_m2")], [4, 2, 2])

    def test_an_edit_withdraws_approval(self) -> None:
        self.approve()
        done = self.tricine("labels", "s.h5", "--import", "mask.nii.gz", "--frame", 3, "--spread")
        self.assertIn("status edited", done.stdout)
        self.assertEqual([kinds[0] for kinds in self.export()[1]["masks"]],
                         ["corrected", "carried", "corrected", "carried"])
        self.assertIn("flagged", self.tricine("approve", "s.h5", "--flag", "Base?").stdout)
        with open(self.folder / "s.h5.journal", "w") as journal:
            fcntl.flock(journal, fcntl.LOCK_EX)
            self.assert_refused("in use", "approve", "s.h5")
            self.assert_refused("in use", "run", "in.nii", "-o", "s.h5")
            self.assertEqual(self.export()[1]["status"], "flagged")

    def test_running_again_keeps_the_work(self) -> None:
        with h5py.File(self.folder / "s.h5", "r+") as file:  # as another model might have predicted
            file["prediction/1/labels"][2:] = np.stack([make_mask()[:, :, 1].T] * 2)
        self.approve()
        approved, _ = self.export()
        for source, study in ("s.h5", "copy.h5"), ("in.nii", "s.h5"):
            self.tricine("run", source, "-o", study)
            labels, provenance = self.export(study)
            np.testing.assert_array_equal(labels[..., [0, 2]], approved[..., [0, 2]])
            self.assertFalse(np.array_equal(labels[..., 3], approved[..., 3]))
            self.assertEqual(provenance["status"], "approved")
            self.assertEqual(provenance["masks"][2], ["kept", "kept"])
        write_nifti(self.folder / "other.nii", self.cine[::-1], OBLIQUE)
        self.assert_refused("different input", "run", "other.nii", "-o", "s.h5")
        self.assert_refused("different input", "phantom", "-o", "s.h5", "--size", "31,26,2,4")
        self.assert_refused("another spacing", "run", "in.nii", "-o", "s.h5", "--spacing", "1,1,9")

    def test_dataset(self) -> None:
        with h5py.File(self.folder / "s.h5", "r+") as file:
            file["patient"].attrs.update(name="SECRET", id="SECRET", study_date="1987-06-05")
        shutil.copy(self.folder / "s.h5", self.folder / "unread.h5")
        self.assert_refused("is approved", "dataset", "s.h5", "-o", "set")
        self.approve()
        (self.folder / "s.h5").rename(self.folder / "SECRET.h5")
        labels, _ = self.export("SECRET.h5")
        for layout, images, masks in (
                ("acdc", "patient001/patient001_frame03", "patient001/patient001_frame01_gt"),
                ("nnunet", "imagesTr/patient001_frame03_0000", "labelsTr/patient001_frame01")):
            done = self.tricine("dataset", "unread.h5", "SECRET.h5", "-o", layout,
                                "--layout", layout)
            self.assertIn("unread.h5", done.stderr)
            folder = self.folder / layout
            np.testing.assert_array_equal(voxels(folder / f"{images}.nii.gz"), self.cine[..., 2])
            np.testing.assert_array_equal(voxels(folder / f"{masks}.nii.gz"), labels[..., 0])
            self.assert_anonymous(folder)
        self.assert_anonymous(self.folder / "out")
        self.assertEqual(json.loads((self.folder / "nnunet/dataset.json").read_text())
                         ["numTraining"], 2)
        self.assertIn("ACDC", self.tricine("info", "acdc/patient001").stdout)
        self.assert_refused("not empty", "dataset", "SECRET.h5", "-o", "acdc")

    def test_train_reads_a_dataset(self) -> None:
        self.approve()
        self.tricine("dataset", "s.h5", "-o", "set")
        (self.folder / "tiny.ini").write_text(TINY_RECIPE)
        self.tricine("train", "tiny.ini", "-o", "tiny.h5")
        self.tricine("run", "s.h5", "-o", "s.h5", "--model", "tiny.h5")
        provenance = self.export()[1]
        self.assertIn("tiny", provenance["model"])
        self.assertEqual(provenance["status"], "approved")

    def assert_anonymous(self, folder: Path) -> None:
        for path in filter(Path.is_file, folder.rglob("*")):
            content = path.read_bytes()
            text = gzip.decompress(content) if path.suffix == ".gz" else content
            self.assertNotRegex(bytes(path) + text, b"SECRET|1987-06|Zo\xc3\xab")


class RealDataTest(CommandTest):
    def test_expert_masks_give_the_published_volumes(self) -> None:
        subject = real_data("acdc-edes/train/patient001")
        self.tricine("run", subject, "-o", "s.h5")
        for frame, mask in enumerate(sorted(subject.glob("*_gt.nii*")), 1):
            self.tricine("labels", "s.h5", "--import", mask, "--frame", frame)
        self.tricine("export", "s.h5", "-o", "out")
        measured = json.loads((self.folder / "out/measurements.json").read_text())
        for key, value in dict(lv_edv_ml=295.5, lv_esv_ml=225.6, lv_ef_percent=23.7,
                               lv_mass_g=172.5).items():
            self.assertAlmostEqual(measured[key], value, delta=0.06)


if __name__ == "__main__":
    unittest.main()
