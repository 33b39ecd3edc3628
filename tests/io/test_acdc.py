"""Subject folders in the ACDC layout."""
import os
import unittest
from pathlib import Path

import nibabel as nib
import numpy as np
from scans import ScanTest, main

CINE = np.arange(5 * 4 * 3 * 6, dtype=np.float32).reshape(5, 4, 3, 6)
LABELS = CINE[..., 0] % 7 // 2
INFO = "ED: 2\nES: 5\nGroup: NOR\nHeight: 180.0\nNbFrame: 6\nWeight: 70.5\n"
REAL = Path(os.environ.get("TRICINE_DATA", "")) / "acdc-edes" / "train" / "patient001"


class AcdcTest(ScanTest):
    def make(self, files: dict[str, np.ndarray], info: str = INFO) -> Path:
        subject = self.folder / "renamed"
        subject.mkdir(exist_ok=True)
        (subject / "Info.cfg").write_bytes(info.encode())
        for name, voxels in files.items():
            image = nib.Nifti1Image(voxels, np.diag([1.5, 1.5, 10, 1]))
            nib.save(image, subject / f"patient7_{name}.nii.gz")
        return subject

    def test_whole_cine_with_labels(self) -> None:
        subject = self.make({"4d": CINE, "frame02_gt": LABELS})
        found = self.info(subject)
        self.assertEqual([found[key] for key in ("ed_frame", "es_frame", "ed_labels", "es_labels",
                                                 "height_cm", "weight_kg", "spacing_mm")],
                         [2, 5, True, False, 180, 70.5, [1.5, 1.5, 10]])
        self.assertEqual(self.info(subject / "Info.cfg"), found)
        self.assert_close(self.read_nifti(subject).get_fdata(), CINE, 0)
        labels = self.read_nifti(subject, "labels")
        self.assertEqual(labels.get_data_dtype(), np.uint8)
        self.assert_close(labels.get_fdata(), LABELS, 0)

    def test_two_frames_make_a_cine(self) -> None:
        subject = self.make({"frame02": CINE[..., 1], "frame05": CINE[..., 4]})
        found = self.info(subject)
        self.assertEqual((found["ed_frame"], found["es_frame"]), (1, 2))
        self.assert_close(self.read_nifti(subject).get_fdata(), CINE[..., [1, 4]], 0)

    def test_info_as_people_save_it(self) -> None:
        clean = self.info(self.make({"4d": CINE}))
        typed = "\ufeffed : 02 \r\n\r\nES=5.0 # seen\r\nHEIGHT:\u00a0180 cm\r\nweight:\t70,5"
        self.assertEqual(self.info(self.make({}, typed)), clean)
        found = self.info(self.make({}, "ED: 2\nES: 5\nHeight:\nWeight: NaN\n"))
        self.assertEqual((found["height_cm"], found["weight_kg"]), (None, None))

    def test_bad_info(self) -> None:
        self.make({"4d": CINE})
        for info, words in {"ED: 0\nES: 5": "counted from 1", "ED: 2": "no line “ES",
                            "ED: 2\nES: 7": "ends at frame 6", "ED: 2\nES: 2": "same frame",
                            INFO + "ED: 3": "twice", INFO + "Height: 1.8": "number of cm"}.items():
            self.assert_refused(self.make({}, info), words)

    def test_bad_files(self) -> None:
        self.assert_refused(self.make({"frame02": LABELS}), "NAME_frame05")
        self.assert_refused(self.make({"frame05": LABELS[1:]}), "same size")
        self.assert_refused(self.make({"4d": CINE, "frame02_gt": LABELS[1:]}), "differ in size")
        self.assert_refused(self.make({"frame02_gt": LABELS * 85}), "labels are 0")
        self.assert_refused(self.make({"other_4d": CINE}), "one subject only")

    @unittest.skipUnless(REAL.exists(), "The ACDC data is not at hand")
    def test_real_subject_has_its_known_volume(self) -> None:
        labels = self.read_nifti(REAL, "labels")
        voxel_ml = abs(np.linalg.det(labels.affine)) / 1000
        self.assertAlmostEqual((labels.get_fdata() == 3).sum() * voxel_ml, 295.5, 1)


if __name__ == "__main__":
    main()
