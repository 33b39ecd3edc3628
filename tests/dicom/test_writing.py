"""The DICOM writers, checked by pydicom, dciodvfy and dsrdump."""
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from pydicom import Dataset, dcmread

from studies import AXES, SPACING, DicomTest, descendants, main, probe, report_numbers, save


class Writing(DicomTest):
    def export(self, images: list[Dataset], origin: str) -> Path:
        output = self.work / "output"
        output.mkdir()
        self.succeed(probe(), "export", save(images, self.folder), output, origin)
        for path in sorted(output.iterdir())[-4:]:
            self.assert_conforms(path)
        return output

    def assert_masks_lie_on(self, sources: list[Dataset], output: Path) -> None:
        """Each frame has the right voxels, and names the image at its own place and time."""
        by_uid = {source.SOPInstanceUID: source for source in sources}
        for name, t in (("seg-ed.dcm", 0), ("seg-es.dcm", 2)):
            seg = dcmread(output / name)
            [shared] = seg.SharedFunctionalGroupsSequence
            assert_allclose(shared.PixelMeasuresSequence[0].PixelSpacing, SPACING[1::-1])
            assert_allclose(shared.PlaneOrientationSequence[0].ImageOrientationPatient,
                            AXES[:2].ravel(), atol=1e-5)
            labels = np.zeros_like(self.study.pixels[:, t])
            for mask, groups in zip(seg.pixel_array, seg.PerFrameFunctionalGroupsSequence):
                label, z = groups.FrameContentSequence[0].DimensionIndexValues - np.array([0, 1])
                self.assertEqual(groups.SegmentIdentificationSequence[0].ReferencedSegmentNumber,
                                 label)
                labels[z] += mask * label
                assert_allclose(groups.PlanePositionSequence[0].ImagePositionPatient,
                                self.study.position(z), atol=1e-4)
                [reference] = groups.DerivationImageSequence[0].SourceImageSequence
                source = by_uid[reference.ReferencedSOPInstanceUID]
                stored = source.pixel_array
                if "ReferencedFrameNumber" in reference:
                    stored = stored[reference.ReferencedFrameNumber - 1]
                assert_allclose(stored * source.get("RescaleSlope", 1), self.study.pixels[z, t],
                                atol=0.04)  # half a step of 4095 / 65535
                for keyword in ("StudyInstanceUID", "FrameOfReferenceUID", "PatientName"):
                    self.assertEqual(seg[keyword], source[keyword])
            assert_array_equal(labels, self.study.pixels[:, t] % 4)

    def test_masks_refer_to_the_patients_own_images(self) -> None:
        self.study.name = "测试^é"
        images = self.study.series_per_slice()
        output = self.export(images, "dicom")
        self.assertEqual(sorted(path.name for path in output.iterdir()),
                         ["report.dcm", "seg-ed.dcm", "seg-es.dcm"])
        self.assert_masks_lie_on(images, output)
        ed, es = dcmread(output / "seg-ed.dcm"), dcmread(output / "seg-es.dcm")
        self.assertEqual([segment.SegmentedPropertyTypeCodeSequence[0].CodeValue
                          for segment in ed.SegmentSequence], ["53085002", "49848007", "87878005"])
        self.assertEqual([seg.SegmentSequence[0].SegmentAlgorithmType for seg in (ed, es)],
                         ["AUTOMATIC", "SEMIAUTOMATIC"])
        self.assertEqual((ed.AccessionNumber, len(ed.ReferencedSeriesSequence)), ("A7", 4))
        self.assertNotIn("InstitutionName", ed)

    def test_masks_refer_to_frames_of_an_enhanced_file(self) -> None:
        images = self.study.enhanced()
        self.assert_masks_lie_on(images, self.export(images, "dicom"))

    def test_a_reconstruction_is_written_and_reads_back(self) -> None:
        output = self.export(self.study.one_series(), "kspace")
        images = [dcmread(path) for path in output.glob("mr-*.dcm")]
        self.assertEqual({image.StudyInstanceUID for image in images}, {self.study.uid})
        self.assert_masks_lie_on(images, output)
        before, after = self.read(self.folder), self.read(output)
        for key in ("spacing", "origin", "axes", "timing", "body"):
            assert_allclose(after[key], before[key], atol=1e-4)
        assert_allclose(after["pixels"], before["pixels"], atol=0.04)

    def test_another_format_starts_a_study_and_invents_nothing(self) -> None:
        output = self.export(self.study.one_series(
            PatientName="", PatientID="", StudyDate="", PatientSex="", PatientSize="",
            TriggerTime="", NominalInterval=""), "foreign")
        images = [dcmread(path) for path in output.glob("mr-*.dcm")]
        self.assert_masks_lie_on(images, output)
        self.assertNotEqual(images[0].StudyInstanceUID, self.study.uid)
        for keyword in ("PatientName", "PatientID", "StudyDate", "PatientSex", "PatientSize",
                        "TriggerTime", "NominalInterval", "SliceThickness"):
            self.assertFalse(images[1].get(keyword), keyword)

    def test_nominal_axes_are_marked_and_read_back_as_unknown(self) -> None:
        output = self.export(
            self.study.one_series(SeriesDescription="Tricine cine, orientation unknown"), "foreign")
        self.assertIn("unknown", dcmread(output / "mr-01-01.dcm").ImageComments)
        self.assertFalse(self.read(output)["oriented"])

    def test_report(self) -> None:
        output = self.export(self.study.one_series(), "dicom")
        report = dcmread(output / "report.dcm")
        self.assertEqual(report.ContentTemplateSequence[0].TemplateIdentifier, "1500")
        self.assertEqual(report_numbers(report), {
            "8821-1": (150.25, "ml"), "8823-7": (60, "ml"), "90096001": (90.25, "ml"),
            "8811-2": (60.067, "%"), "18087-7": (110, "g"), "8822-9": (140, "ml")})
        ed, es = (dcmread(output / f"seg-{phase}.dcm").SOPInstanceUID for phase in ("ed", "es"))
        self.assertEqual([(target.ReferencedSOPInstanceUID, target.ReferencedSegmentNumber)
                          for entry in descendants(report)
                          for target in entry.get("ReferencedSOPSequence", [])
                          if "ReferencedSegmentNumber" in target],
                         [(ed, 3), (es, 3), (ed, 2), (ed, 1)])
        self.assertIn("not a medical device", self.succeed("dsrdump", "+Pl", output / "report.dcm"))

    def test_slices_keep_their_places_across_a_gap(self) -> None:
        images = self.study.one_series()
        seg = dcmread(self.export(images[:3] + images[6:], "dicom") / "seg-ed.dcm")
        assert_allclose([groups.PlanePositionSequence[0].ImagePositionPatient
                         for groups in seg.PerFrameFunctionalGroupsSequence[:3]],
                        [self.study.position(z) for z in (0, 2, 3)], atol=1e-4)

    def test_a_failure_leaves_nothing(self) -> None:
        output = self.work / "output"
        (output / "report.dcm").mkdir(parents=True)
        save(self.study.one_series(), self.folder)
        self.refuse("report.dcm", probe(), "export", self.folder, output, "kspace")
        unscaled = save(self.study.one_series(PixelSpacing=None), self.work / "unscaled")
        self.refuse("spacing", probe(), "export", unscaled, output, "dicom")
        self.assertEqual([path.name for path in output.iterdir()], ["report.dcm"])


if __name__ == "__main__":
    main()
