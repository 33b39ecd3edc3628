"""What tests of the built command share: running it, and small files to give it."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import nibabel as nib
import numpy as np

TRICINE = os.environ["TRICINE"]
Word = str | Path | int


def real_data(name: str) -> Path:
    """A path below $TRICINE_DATA. Skips the test if it is not there."""
    path = Path(os.environ.get("TRICINE_DATA", "/nonexistent")) / name
    if not path.exists():
        raise unittest.SkipTest(f"$TRICINE_DATA holds no {name}")
    return path


def voxels(path: Path) -> np.ndarray:
    return np.asarray(nib.load(path).dataobj)


def write_nifti(path: Path, values: np.ndarray, affine: np.ndarray) -> Path:
    image = nib.Nifti1Image(values, affine)
    image.header.set_xyzt_units("mm")
    nib.save(image, path)
    return path


def to_kspace(images: np.ndarray) -> np.ndarray:
    """The centred, unitary transform along the first two axes."""
    shifted = np.fft.ifftshift(images, (0, 1))
    return np.fft.fftshift(np.fft.fft2(shifted, axes=(0, 1), norm="ortho"), (0, 1))


def write_cfl(path: Path, values: np.ndarray) -> Path:
    """Writes [x, y, coil, slice, frame] as a BART pair, of which `path` is the .cfl."""
    nx, ny, coils, slices, frames = values.shape
    sizes = [nx, ny, 1, coils, 1, 1, 1, 1, 1, 1, frames, 1, 1, slices]
    path.with_suffix(".hdr").write_text(f"# Dimensions\n{' '.join(map(str, sizes))}\n")
    values.transpose(3, 4, 2, 1, 0).astype(np.complex64).tofile(path)
    return path


def read_cfl(path: Path) -> np.ndarray:
    """[x, y, coil, slice, frame]"""
    sizes = [int(size) for size in path.with_suffix(".hdr").read_text().splitlines()[1].split()]
    shape = [sizes[axis] for axis in (13, 10, 3, 1, 0)]
    return np.fromfile(path, np.complex64).reshape(shape).transpose(4, 3, 2, 0, 1)


class CommandTest(unittest.TestCase):
    """Each test has an empty folder, with an awkward name, in which the command runs."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é 心 ")))

    def tricine(self, *words: Word, status: int = 0,
                **options: Any) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([TRICINE, *map(str, words)], cwd=self.folder, capture_output=True,
                              text=True, timeout=250, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def contents(self) -> dict[Path, bytes | None]:
        return {path: path.read_bytes() if path.is_file() else None
                for path in self.folder.rglob("*")}

    def assert_refused(self, cause: str, *words: Word, status: int = 1, **options: Any) -> None:
        """One line that names `cause`, and the folder exactly as it was."""
        before = self.contents()
        done = self.tricine(*words, status=status, **options)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertIn(cause, done.stderr)
        self.assertEqual(done.stdout, "")
        after = self.contents()
        self.assertEqual(after.keys(), before.keys())
        self.assertTrue(after == before, "a file has changed")
