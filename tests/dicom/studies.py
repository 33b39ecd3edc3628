"""Small synthetic DICOM studies, laid out as the makers of scanners lay them out."""
import json
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydicom import Dataset
from pydicom.dataset import FileMetaDataset
from pydicom.uid import EnhancedMRImageStorage, ExplicitVRLittleEndian, MRImageStorage, generate_uid

# An oblique short-axis plane. The third axis points to the apex, against the cross product.
AXES = np.array([[2, 2, 1], [-1, 2, -2], [2, -1, -2]]) / 3
ORIGIN = np.array([-30.0, -80.0, 40.0])
SPACING = (1.5, 2.0, 10.0)
FRAME_MS = 200.0


def item(**attributes: Any) -> Dataset:
    dataset = Dataset()
    for keyword, value in attributes.items():
        setattr(dataset, keyword, value)
    return dataset


def decimals(values: Any) -> list[str]:
    return [f"{value:.6f}" for value in np.ravel(values)]


def noise(shape: tuple[int, ...] = (4, 3, 11, 13), seed: int = 1) -> np.ndarray:
    """[slice][frame][y][x]; the odd matrix makes a bit mask end inside a byte."""
    return np.random.default_rng(seed).integers(0, 4096, shape).astype(np.uint16)


@dataclass
class Study:
    pixels: np.ndarray = field(default_factory=noise)
    name: str = "Test^Subject"
    uid: str = field(default_factory=generate_uid)
    frame_of_reference: str = field(default_factory=generate_uid)

    def position(self, z: int) -> np.ndarray:
        return ORIGIN + z * SPACING[2] * AXES[2]

    def header(self, series: int, instance: int, pixels: np.ndarray) -> Dataset:
        dataset = item(
            SpecificCharacterSet="ISO_IR 192", SOPClassUID=MRImageStorage,
            SOPInstanceUID=generate_uid(), Modality="MR", ImageType=["ORIGINAL", "PRIMARY", "M"],
            PatientName=self.name, PatientID="T1", PatientSex="F", PatientSize="1.7",
            PatientWeight="65", StudyInstanceUID=self.uid, StudyDate="20240229",
            AccessionNumber="A7", InstitutionName="Test Site", SeriesNumber=series,
            SeriesInstanceUID=generate_uid(entropy_srcs=[self.uid, str(series)]),
            SeriesDescription="cine", FrameOfReferenceUID=self.frame_of_reference,
            InstanceNumber=instance, Rows=pixels.shape[-2], Columns=pixels.shape[-1],
            SamplesPerPixel=1, PhotometricInterpretation="MONOCHROME2", BitsAllocated=16,
            BitsStored=12, HighBit=11, PixelRepresentation=0, PixelData=pixels.tobytes())
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
        dataset.is_little_endian, dataset.is_implicit_VR = True, False
        return dataset

    def cine(self, z: int, series: int, **changes: Any) -> list[Dataset]:
        frames = self.pixels.shape[1]
        images = [self.header(series, z * frames + t + 1, self.pixels[z, t]) for t in range(frames)]
        for t, image in enumerate(images):
            image.update(item(
                ImagePositionPatient=decimals(self.position(z)), SliceThickness="8",
                ImageOrientationPatient=decimals(AXES[:2]), PixelSpacing=decimals(SPACING[1::-1]),
                TriggerTime=t * FRAME_MS, NominalInterval=600, CardiacNumberOfImages=frames))
            image.update(item(**changes))
        return images

    def one_series(self, **changes: Any) -> list[Dataset]:
        return [image for z in range(len(self.pixels)) for image in self.cine(z, 5, **changes)]

    def series_per_slice(self) -> list[Dataset]:
        return [image for z in range(len(self.pixels)) for image in self.cine(z, 10 + z)]

    def long_axis(self, series: int, description: str) -> list[Dataset]:
        return self.cine(0, series, SeriesDescription=description,
                         ImageOrientationPatient=decimals(AXES[[0, 2]]))

    def enhanced(self) -> list[Dataset]:
        """The whole stack in one file, with its frames in no order."""
        places = np.random.default_rng(2).permutation(list(np.ndindex(*self.pixels.shape[:2])))
        dataset = self.header(5, 1, np.stack([self.pixels[z, t] for z, t in places]))
        dataset.SOPClassUID = EnhancedMRImageStorage
        dataset.NumberOfFrames = len(places)
        dataset.SharedFunctionalGroupsSequence = [item(
            PlaneOrientationSequence=[item(ImageOrientationPatient=decimals(AXES[:2]))],
            PixelMeasuresSequence=[item(PixelSpacing=decimals(SPACING[1::-1]), SliceThickness="8")],
            MRImageFrameTypeSequence=[item(FrameType=["ORIGINAL", "PRIMARY", "M", "NONE"],
                                           ComplexImageComponent="MAGNITUDE")])]
        dataset.PerFrameFunctionalGroupsSequence = [item(
            PlanePositionSequence=[item(ImagePositionPatient=decimals(self.position(z)))],
            CardiacSynchronizationSequence=[item(NominalCardiacTriggerDelayTime=t * FRAME_MS,
                                                 RRIntervalTimeNominal=600.0)])
            for z, t in places]
        return [dataset]


def save(images: list[Dataset], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images, len(list(folder.iterdir()))):
        image.save_as(folder / f"{number:03}", write_like_original=False)
    return folder


def descendants(content: Dataset) -> list[Dataset]:
    children = content.get("ContentSequence", [])
    return [*children, *(below for child in children for below in descendants(child))]


def report_numbers(report: Dataset) -> dict[str, tuple[float, str]]:
    return {entry.ConceptNameCodeSequence[0].CodeValue:
            (float(value.NumericValue), value.MeasurementUnitsCodeSequence[0].CodeValue)
            for entry in descendants(report) for value in entry.get("MeasuredValueSequence", [])}


class DicomTest(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="心脏 é ")))
        self.folder = self.work / "input"
        self.study = Study()

    def succeed(self, *command: Any) -> str:
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def refuse(self, cause: str, *command: Any) -> None:
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, f"^.*{cause}.*\n$")

    def assert_conforms(self, path: Path) -> None:
        verdict = subprocess.run(["dciodvfy", path], capture_output=True, errors="replace")
        self.assertNotIn("Error", verdict.stderr, path.name)
        self.assertEqual(verdict.returncode, 0)

    def read(self, path: Path, *series: str) -> dict[str, Any]:
        scan = json.loads(self.succeed(probe(), "read", path, self.work / "pixels", *series))
        shape = np.array(scan["shape"], int)
        return scan | {"pixels": np.fromfile(self.work / "pixels", np.float32).reshape(shape)}


def probe() -> Path:
    return Path(sys.argv[1]).absolute()


def main() -> None:
    """The first argument is the probe; any others name tests."""
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
