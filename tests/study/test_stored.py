"""format-1.h5 is a study of the phantom, as the first release wrote it. It is never made again.

Its prediction is the phantom's truth. The RV is cleared from slice 1 at ED, that is spread, and the
study is approved. format-1.h5.journal then flags it.
"""
import json
import shutil
import unittest
from pathlib import Path

import h5py
import nibabel as nib
import numpy as np
from harness import CommandTest, voxels

STORED = Path(__file__).with_name("format-1.h5")


class StoredTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.study = Path(shutil.copy(STORED, self.folder / "s.h5"))

    def test_opens_whole(self) -> None:
        self.tricine("export", "s.h5", "-o", "out")
        out = self.folder / "out"
        with h5py.File(STORED) as file:
            for index in range(file["input"].attrs["slices"]):
                labels = file[f"prediction/{index}/labels"][:]
                changed = file["review/kinds"][index] != 0
                if changed.any():
                    labels[changed] = file[f"review/labels/{index}"][:][changed]
                np.testing.assert_array_equal(voxels(out / "labels.nii.gz")[:, :, index], labels.T)
                np.testing.assert_array_equal(voxels(out / "cine.nii.gz")[:, :, index],
                                              np.abs(file[f"prediction/{index}/images"][:]).T)
                np.testing.assert_array_equal(voxels(out / "reference.nii.gz")[:, :, index],
                                              file[f"input/{index}/reference"][:].T)
            stored_ef = file["review"].attrs["lv_ef_percent"]
        measured = json.loads((out / "measurements.json").read_text())
        self.assertAlmostEqual(measured["lv_ef_percent"], stored_ef, places=2)
        provenance = json.loads((out / "provenance.json").read_text())
        self.assertEqual(provenance["status"], "approved")
        self.assertEqual(provenance["masks"][0], ["corrected", "predicted"])
        self.assertIn(["carried", "predicted"], provenance["masks"])

    def test_history_and_input_still_work(self) -> None:
        self.tricine("run", "s.h5", "-o", "again.h5")
        self.assertNotIn("~", self.tricine("labels", "s.h5", "--undo").stdout)
        self.assertIn("status predicted", self.tricine("labels", "s.h5", "--undo").stdout)

    def test_journal_is_replayed(self) -> None:
        shutil.copy(STORED.with_suffix(".h5.journal"), self.folder / "s.h5.journal")
        self.assertIn("status flagged", self.tricine("labels", "s.h5").stdout)

    def test_motion_resamples_a_onto_b(self) -> None:
        with h5py.File(self.study, "r+") as file:
            for name, sign in ("to_frame", 1), ("to_template", -1):
                field = file[f"prediction/0/{name}"]
                field[...] = 0
                field[2] = np.broadcast_to([2 * sign, -sign], field.shape[1:])
        self.tricine("export", "s.h5", "-o", "out", "--motion", "1:3")
        field = nib.load(self.folder / "out/motion_1_3.nii.gz")
        ras = field.get_fdata()[5, 5, 0, 0] * [-1, -1, 1]
        np.testing.assert_allclose(np.linalg.solve(field.affine[:3, :3], ras), [-2, 1, 0],
                                   atol=1e-4)

    def test_dicom_export(self) -> None:
        self.tricine("export", "s.h5", "-o", "out", "--format", "dicom")
        names = {path.name for path in (self.folder / "out").iterdir()}
        self.assertLess({"seg-ed.dcm", "seg-es.dcm", "report.dcm"}, names)

    def test_newer_format_is_refused(self) -> None:
        with h5py.File(self.study, "r+") as file:
            file.attrs["format_version"] = 2
        self.assert_refused("newer Tricine", "export", "s.h5", "-o", "out")
        self.assert_refused("newer Tricine", "approve", "s.h5")

    def test_damage_is_refused(self) -> None:
        for name, value in ("prediction/1/labels", 9), ("prediction/0/images", np.nan), \
                           ("review/kinds", 7), ("review/history", 255):
            with h5py.File(shutil.copy(STORED, self.study), "r+") as file:
                file[name][...] = np.full(file[name].shape, value, file[name].dtype)
            self.assert_refused("study", "export", "s.h5", "-o", "out")
        self.study.write_bytes(STORED.read_bytes()[:30000])
        self.assert_refused("truncated", "export", "s.h5", "-o", "out")
        self.assert_refused("truncated", "run", "s.h5", "-o", "new.h5")


if __name__ == "__main__":
    unittest.main()
