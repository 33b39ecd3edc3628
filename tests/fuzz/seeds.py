"""Writes small sound inputs for the fuzzers into seeds/TARGET below the working directory."""
import struct
from pathlib import Path

import nibabel as nib
import numpy as np


def folder(name: str) -> Path:
    Path(name).mkdir(parents=True, exist_ok=True)
    return Path(name)


def write_nifti_seeds() -> None:
    seeds = folder("seeds/nifti")
    affine = np.array([[1.2, -0.9, 0, 5], [0.9, 1.2, 0, -7], [0, 0, 8, 1], [0, 0, 0, 1]])
    for kind in (nib.Nifti1Image, nib.Nifti2Image):
        for code in ("u1", "<i2", ">f4", "<f8", ">c8"):
            voxels = (np.arange(48).reshape(4, 3, 2, 2) % 4).astype(code)
            image = kind(voxels, affine, kind.header_class(endianness=">" if ">" in code else "<"))
            image.set_data_dtype(code)
            image.set_qform(affine, 1)
            nib.save(image, seeds / f"{kind.__name__}-{code[-2:]}.nii")
    nib.save(image, seeds / "packed.nii.gz")


def write_text_seeds() -> None:
    seeds, subject = folder("seeds/text"), folder("subject")
    samples = (np.arange(96) % 8 // 4).astype(np.complex64).tobytes()
    for name, text in {"lines": "4 3 1 2 1 1 1 1 1 1 2 1 1 2\n# Command\nfft",
                       "images": "4 6 1 1 1 1 1 1 1 1 4\n# Tricine images\n1"}.items():
        (seeds / name).write_bytes(f"# Dimensions\n{text}\n\0".encode() + samples)
    (seeds / "info").write_text("ED: 1\nES: 2\nGroup: NOR\nHeight: 180.0\nWeight: 70,5 kg\n")
    for name, frames in {"4d": 3, "frame01_gt": 1, "frame02_gt": 1}.items():
        image = nib.Nifti1Image(np.ones((4, 3, 2, frames), np.uint8), np.eye(4))
        nib.save(image, subject / f"subject_{name}.nii")


def pack_readout(flag: int, ky: int, slice_: int, phase: int) -> bytes:
    """A TcMrdReadout of 8 samples from 2 coils."""
    stamps, sizes = (phase * 16, phase * 16, 0, 0), (8, 2, 0, 0, 4, 0)
    place = (0, 0, 10 * slice_, *np.eye(3).ravel())
    counters = (ky, 0, 0, slice_, 0, phase, 0, 0)
    return struct.pack("Q4I6H12f8H0Q", flag and 1 << flag - 1, *stamps, *sizes, *place, *counters)


def write_mrd_seeds() -> None:
    def space(name: str, x: int) -> str:
        return (f"<{name}><matrixSize><x>{x}</x><y>6</y><z>1</z></matrixSize><fieldOfView_mm>"
                f"<x>{2 * x}</x><y>12</y></fieldOfView_mm></{name}>")

    for mode in ("separate", "embedded"):
        xml = (f"<h><encoding>{space('encodedSpace', 8)}{space('reconSpace', 4)}<trajectory>"
               "cartesian</trajectory><encodingLimits><kspace_encoding_step_1><center>3</center>"
               "</kspace_encoding_step_1></encodingLimits><parallelImaging><calibrationMode>"
               f"{mode}</calibrationMode></parallelImaging></encoding><studyInformation><studyDate>"
               "2020-01-01</studyDate></studyInformation><userParameters><userParameterLong><name>"
               "PilotTone</name><value>0</value></userParameterLong></userParameters></h>\0")
        readouts = [(19, 0, 0, 0)] * 2 + [(20, ky, 0, 0) for ky in range(1, 5)]
        readouts += [(0, ky, z, t) for ky in (0, 2, 4) for z in (0, 1) for t in (0, 1)]
        records = b"".join(pack_readout(*readout) for readout in readouts)
        (folder("seeds/mrd") / mode).write_bytes(xml.encode() + records)


if __name__ == "__main__":
    write_nifti_seeds()
    write_text_seeds()
    write_mrd_seeds()
