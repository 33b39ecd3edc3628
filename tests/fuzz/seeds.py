"""Writes small sound inputs for the fuzzers into seeds/TARGET below the working directory."""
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


if __name__ == "__main__":
    write_nifti_seeds()
    write_text_seeds()
