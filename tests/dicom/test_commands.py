"""From an oblique DICOM stack through the command to what other tools read."""
import json
import os
import unittest
from pathlib import Path

import h5py
import nibabel as nib
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from pydicom import dcmread

from studies import AXES, ORIGIN, SPACING, DicomTest, Study, decimals, noise, report_numbers, save

TRICINE = os.environ["TRICINE"]
SHAPE = (3, 2, 33, 35)
SHIFT = (3, -2)  # pixels in x and y, from the first frame to the second


def transformix_parameters(field: Path) -> str:
    """The output grid is that of the DICOM images, not taken from the export."""
    return f"""(Transform "DeformationFieldTransform")
        (DeformationFieldFileName "{field}")
        (DeformationFieldInterpolationOrder 0)
        (NumberOfParameters 0)
        (FixedImageDimension 3)
        (MovingImageDimension 3)
        (Size {SHAPE[3]} {SHAPE[2]} {SHAPE[0]})
        (Spacing {" ".join(decimals(SPACING))})
        (Origin {" ".join(decimals(ORIGIN))})
        (Direction {" ".join(decimals(AXES))})
        (UseDirectionCosines "true")
        (ResampleInterpolator "FinalBSplineInterpolator")
        (FinalBSplineInterpolationOrder 0)
        (ResultImageFormat "nii")
        (ResultImagePixelType "float")
        """


class Commands(DicomTest):
    def setUp(self) -> None:
        super().setUp()
        self.study = Study(noise(SHAPE))
        self.study.pixels[:, 1] = np.roll(self.study.pixels[:, 0], SHIFT, axis=(2, 1))
        self.path, self.output = self.work / "study.h5", self.work / "output"
        self.labels = np.zeros(SHAPE, np.uint8)
        self.labels[:, :, 4:9, 3:20] = 1
        self.labels[:, :, 10:30, 5:25] = 2
        self.labels[:, 0, 13:27, 8:22] = 3
        self.labels[:2, 1, 16:25, 10:19] = 3

    def run_with_known_result(self) -> None:
        """Replaces what the network made of the noise with known masks and the true motion."""
        self.succeed(TRICINE, "run", self.folder, "-o", self.path, "--device", "cpu")
        with h5py.File(self.path, "r+") as study:
            for z in range(SHAPE[0]):
                result = study[f"prediction/{z}"]
                result["labels"][...] = self.labels[z]
                for name, sign in (("to_frame", 1), ("to_template", -1)):
                    shifts = sign * np.array([(0, 0), SHIFT]).reshape(2, 1, 1, 2)
                    result[name][...] = np.broadcast_to(shifts, result[name].shape)

    def test_itk_places_the_masks_and_applies_the_motion(self) -> None:
        files = sorted(save(self.study.series_per_slice(), self.folder).iterdir())
        before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in files]
        for path in (*files, self.folder):
            path.chmod(0o555)
        self.run_with_known_result()
        self.succeed(TRICINE, "export", self.path, "-o", self.output, "--motion", "1:2")
        self.assertEqual([(path.read_bytes(), path.stat().st_mtime_ns)
                          for path in sorted(self.folder.iterdir())], before)

        (self.output / "apply.txt").write_text(transformix_parameters(Path("motion_1_2.nii.gz")))
        moved_labels = np.roll(self.labels[:, 0], SHIFT, axis=(2, 1))
        for name, expected in (("cine", self.study.pixels[:, 1]), ("labels", moved_labels)):
            nib.save(nib.load(self.output / f"{name}.nii.gz").slicer[..., 0],
                     self.output / "first.nii")
            self.succeed("env", "-C", self.output, "transformix", "-in", "first.nii",
                         "-tp", "apply.txt", "-out", ".", "-threads", "1")
            moved = nib.load(self.output / "result.nii").get_fdata().T
            assert_array_equal(moved[:, :-2, 3:], expected[:, :-2, 3:])

    def test_the_dicom_export_agrees_with_the_study(self) -> None:
        save(self.study.one_series(), self.folder)
        self.run_with_known_result()
        self.succeed(TRICINE, "export", self.path, "-o", self.output, "--format", "dicom")
        self.assertEqual(len(list(self.output.glob("*.dcm"))), 3)
        for path in self.output.glob("*.dcm"):
            self.assert_conforms(path)
        for t, name in enumerate(("seg-ed.dcm", "seg-es.dcm")):
            masks = dcmread(self.output / name).pixel_array.reshape(3, *self.labels[:, t].shape)
            assert_array_equal(np.tensordot([1, 2, 3], masks, 1), self.labels[:, t])

        numbers = report_numbers(dcmread(self.output / "report.dcm"))
        measurements = json.loads((self.output / "measurements.json").read_text())
        assert_allclose(numbers["8821-1"][0], 3 * 14 * 14 * np.prod(SPACING) / 1000, atol=1e-3)
        for code, key in (("8823-7", "lv_esv_ml"), ("8811-2", "lv_ef_percent"),
                          ("18087-7", "lv_mass_g"), ("8822-9", "rv_edv_ml")):
            assert_allclose(numbers[code][0], measurements[key], atol=1e-3)


if __name__ == "__main__":
    unittest.main()
