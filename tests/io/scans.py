"""Makes scans without Tricine's code, and runs Tricine's readers on them.

k-space here is (slice, frame, coil, ky, kx).
"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import h5py
import nibabel as nib
import numpy as np


def transform(values: np.ndarray, axes: tuple[int, ...], inverse: bool = False) -> np.ndarray:
    fft = np.fft.ifftn if inverse else np.fft.fftn
    return np.fft.fftshift(fft(np.fft.ifftshift(values, axes), axes=axes, norm="ortho"), axes)


def random_kspace(*shape: int, step: int = 1) -> np.ndarray:
    """With every `step`th line, moved on each frame."""
    values = np.random.default_rng(1).normal(size=(*shape, 2)) @ [1, 1j]
    mask = np.add.outer(np.arange(shape[1]), np.arange(shape[3])) % step == 0
    return (values * mask[:, None, :, None]).astype(np.complex64)


def write_bart(stem: Path, kspace: np.ndarray) -> Path:
    slices, frames, coils, ny, nx = kspace.shape
    sizes = f"{nx} {ny} 1 {coils} 1 1 1 1 1 1 {frames} 1 1 {slices}"
    Path(f"{stem}.hdr").write_text(f"# Dimensions\n{sizes}\n")
    kspace.astype(np.complex64).tofile(f"{stem}.cfl")
    return Path(f"{stem}.cfl")


def read_bart(stem: Path) -> np.ndarray:
    sizes = [*map(int, Path(f"{stem}.hdr").read_text().splitlines()[1].split()), *[1] * 16]
    return np.fromfile(f"{stem}.cfl", np.complex64).reshape([sizes[i] for i in (13, 10, 3, 1, 0)])


def write_mat73(path: Path, variables: dict[str, np.ndarray]) -> Path:
    """The arrays are in HDF5's order, the reverse of MATLAB's."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in variables.items():
            if np.iscomplexobj(values):
                part = values.real.dtype
                values = np.ascontiguousarray(values).view([("real", part), ("imag", part)])
            file.create_dataset(name, data=values, compression="gzip")
    with open(path, "r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    return path


class ScanTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(suffix=" cœur 心")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def succeed(self, *command: Any) -> str:
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def info(self, path: Path, *options: str) -> dict[str, Any]:
        return json.loads(self.succeed(os.environ["TRICINE"], "info", "--json", path, *options))

    def read_kspace(self, path: Path, *series: str) -> np.ndarray:
        self.succeed(sys.argv[1], "bart", path, self.folder / "read", *series)
        return read_bart(self.folder / "read")

    def read_nifti(self, path: Path, action: str = "nifti") -> nib.Nifti1Image:
        self.succeed(sys.argv[1], action, path, self.folder / "read.nii.gz")
        return nib.load(self.folder / "read.nii.gz")

    def assert_close(self, found: Any, expected: Any, share: float = 1e-5) -> None:
        """To that share of the largest value; the default allows for transforms in float."""
        self.assertEqual(np.shape(found), np.shape(expected))
        np.testing.assert_allclose(found, expected, rtol=0, atol=share * np.abs(expected).max())

    def assert_refused(self, path: Path, words: str, *series: str) -> None:
        before = sorted(self.folder.iterdir())
        done = subprocess.run([sys.argv[1], "bart", path, self.folder / "refused", *series],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertIn(path.name, done.stderr)
        self.assertIn(words, done.stderr)
        self.assertEqual(sorted(self.folder.iterdir()), before)


def main() -> None:
    """The one argument is the probe."""
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
