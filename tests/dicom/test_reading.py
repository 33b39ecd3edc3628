"""The DICOM reader, on files that pydicom, DCMTK's tools and OpenJPEG wrote."""
import io
import os
import random
import shutil
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from pydicom import Dataset
from pydicom.encaps import encapsulate
from pydicom.uid import JPEG2000Lossless, SecondaryCaptureImageStorage

from studies import (AXES, FRAME_MS, ORIGIN, SPACING, DicomTest, Study, decimals, main, noise,
                     probe, save)

DATA = Path(os.environ.get("TRICINE_DATA", "absent"))


def as_jpeg2000(dataset: Dataset) -> Dataset:
    streams = []
    for frame in np.frombuffer(dataset.PixelData, np.uint16).reshape(-1, dataset.Rows,
                                                                     dataset.Columns):
        stream = io.BytesIO()
        Image.fromarray(frame).save(stream, "JPEG2000", no_jp2=len(streams) % 2 == 0,
                                    num_resolutions=2)
        streams.append(stream.getvalue())
    dataset.PixelData = encapsulate(streams, fragments_per_frame=2, has_bot=False)
    dataset["PixelData"].VR = "OB"
    dataset.file_meta.TransferSyntaxUID = JPEG2000Lossless
    return dataset


class ReadingTest(DicomTest):
    def assert_whole_stack(self, scan: dict[str, Any]) -> None:
        assert_array_equal(scan["pixels"], self.study.pixels)
        assert_allclose(scan["spacing"], SPACING, atol=1e-4)
        assert_allclose(scan["origin"], ORIGIN, atol=1e-4)
        assert_allclose(scan["axes"], AXES, atol=1e-5)
        self.assertTrue(scan["oriented"])
        assert_allclose(scan["timing"], [FRAME_MS, 100])

    def assert_refused(self, cause: str, *series: str) -> None:
        self.refuse(cause, probe(), "read", self.folder, self.work / "pixels", *series)


class Layouts(ReadingTest):
    def test_each_makers_layout(self) -> None:
        for layout in (self.study.one_series, self.study.series_per_slice, self.study.enhanced):
            with self.subTest(layout.__name__):
                scan = self.read(save(layout(), self.work / layout.__name__))
                self.assert_whole_stack(scan)
                self.assertEqual(scan["notes"], [])
                self.assertEqual((scan["name"], scan["date"]), ("Test Subject", "2024-02-29"))
                assert_allclose(scan["body"], [1, 170, 65])

    def test_shuffled_nested_copied_and_among_strays(self) -> None:
        images = self.study.one_series()
        random.Random(3).shuffle(images)
        save(images[:5], self.folder / ".hidden")
        save(images[3:], self.folder / "a b" / "c.txt")
        save(self.study.cine(1, 5, ImageType=["ORIGINAL", "PRIMARY", "P"]), self.folder)
        save(self.study.cine(1, 5, SOPClassUID=SecondaryCaptureImageStorage), self.folder)
        (self.folder / "notes.dcm").write_text("not an image\n" * 20)
        (self.folder / "empty").touch()
        (self.folder / "a b" / "loop").symlink_to(self.folder)
        (self.folder / "up").symlink_to("..")
        save(Study().one_series(), self.work / "next door")
        (self.folder / "dangling").symlink_to("nowhere")
        os.mkfifo(self.folder / "pipe")
        scan = self.read(self.folder)
        self.assert_whole_stack(scan)
        self.assertEqual(scan["notes"], [])

    def test_one_file_stands_for_its_stack(self) -> None:
        for z in range(4):
            save(self.study.cine(z, 10 + z), self.folder / f"series {z}")
        save(self.study.long_axis(3, "4CH"), self.folder / "long")
        save(Study(name="Other").one_series(), self.folder / "other")
        self.assert_whole_stack(self.read(self.folder / "series 2" / "001"))
        self.assertEqual(self.read(self.folder / "long" / "000")["shape"][0], 1)
        self.assertEqual(self.read(self.folder / "other" / "004")["name"], "Other")

    def test_other_views_become_long_axes(self) -> None:
        save(self.study.series_per_slice() + self.study.long_axis(3, "4CH")
             + self.study.long_axis(4, "4CH again") + self.study.long_axis(6, "4CH_tagging"),
             self.folder)
        scan = self.read(self.folder)
        self.assert_whole_stack(scan)
        [view] = scan["long_axes"]
        self.assertEqual(view["description"], "4CH again")
        self.assertEqual(view["first_pixel"], self.study.pixels[0, 0, 0, 0])
        assert_allclose(view["axes"][:2], AXES[[0, 2]], atol=1e-5)

    def test_series_overrules_the_choice(self) -> None:
        save(self.study.series_per_slice() + self.study.long_axis(3, "4CH"), self.folder)
        for series, slices in (("3", 1), ("4ch", 1), ("10", 4), ("12", 4)):
            self.assertEqual(self.read(self.folder, series)["shape"][0], slices)
        self.assertIn("short-axis", self.read(self.folder, "3")["notes"][1])
        self.assert_refused("no series “99”", "99")

    def test_patients_are_never_mixed_or_guessed(self) -> None:
        other = Study(noise(seed=9), name="Zed", uid=self.study.uid)
        save(self.study.one_series() + other.one_series(), self.folder)
        self.assert_refused("more than one study")
        self.assert_refused("more than one study", "5")
        self.assert_whole_stack(self.read(self.folder, "1:5"))
        assert_array_equal(self.read(self.folder, "2:5")["pixels"], other.pixels)

    def test_a_shifted_slice_is_put_back_on_the_grid(self) -> None:
        shifted = self.study.position(3) + 2 * SPACING[0] * AXES[0]
        save(self.study.series_per_slice()[:9]
             + self.study.cine(3, 13, ImagePositionPatient=decimals(shifted)), self.folder)
        scan = self.read(self.folder)
        assert_allclose(scan["pixels"][3, :, :, 2:], self.study.pixels[3, :, :, :-2], atol=0.1)
        assert_array_equal(scan["pixels"][3, :, :, :2], 0)
        self.assertIn("Slice 4", scan["notes"][0])


class Encodings(ReadingTest):
    def test_lossless_transfer_syntaxes(self) -> None:
        tools = ["dcmconv +ti", "dcmconv +tb", "dcmconv +td", "dcmconv +ti -F", "dcmconv +te -F",
                 "dcmconv -e +g", "dcmcrle", "dcmcjpeg +e1", "dcmcjpeg +el", "dcmcjpls",
                 "dcmcjpls +fs 1 -ot"]
        save(self.study.one_series(), self.folder)
        for path, tool in zip(sorted(self.folder.iterdir()), tools):
            self.succeed(*tool.split(), path, path)
        self.assert_whole_stack(self.read(self.folder))

    def test_compressed_multi_frame(self) -> None:
        plain = save(self.study.enhanced(), self.work / "plain") / "000"
        self.folder.mkdir()
        for tool in ("dcmcrle", "dcmcjpeg", "dcmcjpls"):
            with self.subTest(tool):
                self.succeed(tool, plain, self.folder / "file")
                self.assert_whole_stack(self.read(self.folder))

    def test_jpeg2000(self) -> None:
        for layout in (self.study.one_series, self.study.enhanced):
            images = [as_jpeg2000(image) for image in layout()]
            self.assert_whole_stack(self.read(save(images, self.work / layout.__name__)))

    def test_lossy_jpeg(self) -> None:
        path = save(self.study.cine(0, 5)[:1], self.folder) / "000"
        self.succeed("dcmcjpeg", "+ee", path, path)
        self.succeed("dcmdjpeg", path, self.work / "plain")
        assert_array_equal(self.read(self.folder)["pixels"][0, 0],
                           pydicom.dcmread(self.work / "plain").pixel_array)

    def test_sign_spare_bits_and_rescale(self) -> None:
        values = self.study.pixels.astype(int) - 2048
        self.study.pixels = (values & 0xFFF | 0x5000).astype(np.uint16)
        save(self.study.one_series(PixelRepresentation=1, RescaleSlope="0.5",
                                   RescaleIntercept="7"), self.folder)
        assert_array_equal(self.read(self.folder)["pixels"], values / 2 + 7)

    def test_eight_bits_with_white_as_zero(self) -> None:
        self.study.pixels = self.study.pixels.astype(np.uint8)
        save(self.study.one_series(BitsAllocated=8, BitsStored=8, HighBit=7,
                                   PhotometricInterpretation="MONOCHROME1"), self.folder)
        assert_array_equal(self.read(self.folder)["pixels"], 255 - self.study.pixels)

    def test_character_sets(self) -> None:
        cases = [("ISO_IR 100", "Prüfung^Ünö"), ("ISO_IR 144", "Тест^Имя"), ("GB18030", "测试^名"),
                 ("ISO_IR 192", "测试^é"), (["", "ISO 2022 IR 87"], "試験^名前"),
                 (["", "ISO 2022 IR 149"], "시험^이름")]
        for number, (declared, name) in enumerate(cases):
            with self.subTest(declared):
                images = self.study.cine(0, 5, SpecificCharacterSet=declared, PatientName=name)
                scan = self.read(save(images, self.work / str(number)))
                self.assertEqual(scan["name"], name.replace("^", " "))


class Faults(ReadingTest):
    def test_a_missing_slice_leaves_the_spacing_unknown(self) -> None:
        images = self.study.series_per_slice()
        scan = self.read(save(images[:3] + images[6:], self.folder))
        self.assertEqual(scan["spacing"], [*SPACING[:2], None])
        self.assertIn("Slices 1 and 2 are 20.0 mm apart", scan["notes"][0])

    def test_a_missing_last_slice_is_noted(self) -> None:
        scan = self.read(save(self.study.one_series(ImagesInAcquisition=12)[:9], self.folder))
        self.assertIn("state 12 images, but the files hold 9", scan["notes"][0])

    def test_a_missing_frame_is_refused(self) -> None:
        save(self.study.one_series(), self.folder)
        (self.folder / "004").unlink()
        self.assert_refused("Slice 2 .* has 2 frames where others have 3")

    def test_a_cut_file_is_named(self) -> None:
        path = save(self.study.one_series(), self.folder) / "004"
        whole = path.read_bytes()
        for size in (len(whole) - 20, len(whole) // 2, 140):
            with self.subTest(size):
                path.write_bytes(whole[:size])
                self.assert_refused("004")

    def test_damaged_jpeg2000_is_named(self) -> None:
        images = [as_jpeg2000(image) for image in self.study.cine(0, 5)]
        images[1].PixelData = encapsulate([b"\xff\x4f\xff\x51" + bytes(60)])
        save(images, self.folder)
        self.assert_refused("001.*JPEG 2000")

    def test_headers_that_claim_too_much(self) -> None:
        save(self.study.one_series(Rows=65535, Columns=65535), self.folder)
        self.assert_refused("65535")
        shutil.rmtree(self.folder)
        save(self.study.one_series(Rows=200), self.folder)
        self.assert_refused("fewer pixels")

    def test_no_position(self) -> None:
        save(self.study.one_series(ImagePositionPatient=None), self.folder)
        self.assert_refused("position")

    def test_unknown_values_stay_unknown(self) -> None:
        scan = self.read(save(self.study.one_series(
            PixelSpacing=None, TriggerTime=None, NominalInterval=0, PatientName="^^",
            PatientSize="0", PatientWeight=None, PatientSex="O", StudyDate=""), self.folder))
        assert_array_equal(scan["pixels"], self.study.pixels)
        self.assertEqual(scan["spacing"][:2] + scan["timing"] + scan["body"][1:], [None] * 6)
        self.assertEqual((scan["name"], scan["date"], scan["body"][0]), (None, None, 0))


@unittest.skipUnless(DATA.is_dir(), "TRICINE_DATA is absent")
class RealStudies(DicomTest):
    def test_ge(self) -> None:
        folder = DATA / "sunnybrook/val/SCD0000301/dicom"
        scan = self.read(folder)
        self.assertEqual(scan["shape"], [10, 20, 256, 256])
        assert_allclose(scan["spacing"], [1.2891, 1.2891, 8], atol=1e-3)
        assert_array_equal(scan["pixels"][3, 7], pydicom.dcmread(folder / "68.dcm").pixel_array)

    def test_siemens(self) -> None:
        scan = self.read(DATA / "siemens")
        self.assertEqual(scan["shape"], [6, 25, 208, 256])
        assert_allclose(scan["spacing"], [1.40625, 1.40625, 17.7], atol=0.01)
        self.assertEqual(len(scan["long_axes"]), 5)


if __name__ == "__main__":
    main()
