"""Raw data all the way through `tricine run` and `tricine export`."""
import os
import subprocess
from pathlib import Path

import mrd
import nibabel as nib
import numpy as np
from scans import ScanTest, main, transform, write_bart, write_mat73


def beating_ring(nx: int, ny: int, frames: int, coils: int) -> np.ndarray:
    """The k-space of one slice, on a lattice with a full centre."""
    y, x = np.ogrid[-1:1:ny * 1j, -1:1:nx * 1j]
    radii = 0.3 + 0.05 * np.cos(np.linspace(0, 2 * np.pi, frames, endpoint=False))[:, None, None]
    distance = np.hypot(x, y)
    cine = 0.5 * (distance < 0.9) - 0.3 * (distance < radii + 0.12) + 0.8 * (distance < radii)
    maps = np.array([1 / (x + 1j * y - 2 * 1j ** (4 * coil / coils)) for coil in range(coils)])
    mask = np.add.outer(np.arange(frames), np.arange(ny)) % 3 == 0
    mask[:, ny // 2 - 2:ny // 2 + 2] = True
    kspace = transform(cine[:, None] * maps, (2, 3)) * mask[:, None, :, None]
    return kspace[None].astype(np.complex64)


class PipelineTest(ScanTest):
    def tricine(self, *arguments: str | Path) -> None:
        done = subprocess.run([os.environ["TRICINE"], *arguments], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def reconstruct(self, path: Path) -> list[np.ndarray]:
        study, export = self.folder / f"{path.name}.h5", self.folder / f"{path.name}.export"
        self.tricine("run", path, "-o", study, "--spacing", "2,1.5,8", "--threads", "1")
        self.tricine("export", study, "-o", export)
        return [nib.load(export / f"{name}.nii.gz").get_fdata() for name in ("cine", "labels")]

    def test_the_three_formats_give_the_same_result(self) -> None:
        kspace = beating_ring(41, 36, 6, 10)
        expected = self.reconstruct(write_bart(self.folder / "scan", kspace))
        self.assertGreater(expected[0].max(), 0)
        raw = mrd.write(self.folder / "scan.mrd", mrd.header((41, 36)), mrd.readouts(kspace))
        for path in (raw, write_mat73(self.folder / "scan.mat", {"kus": kspace.swapaxes(0, 1)})):
            for found, wanted in zip(self.reconstruct(path), expected):
                self.assert_close(found, wanted, 0)


if __name__ == "__main__":
    main()
