"""BART's pair of files."""
import shutil
import unittest

import nibabel as nib
import numpy as np
from scans import ScanTest, main, random_kspace, read_bart, write_bart


class BartTest(ScanTest):
    def test_either_file_or_the_stem_gives_the_lines(self) -> None:
        kspace = random_kspace(2, 3, 4, 9, 7, step=3)
        write_bart(self.folder / "scan.1", kspace)
        for name in ("scan.1.cfl", "scan.1.hdr", "scan.1"):
            self.assert_close(self.read_kspace(self.folder / name), kspace)
        found = self.info(self.folder / "scan.1")
        self.assertEqual((found["coils"], found["acceleration"]), (4, 3))
        self.assertEqual(found["spacing_mm"], [None] * 3)

    def test_header_as_people_save_it(self) -> None:
        kspace = random_kspace(1, 1, 1, 6, 8)
        path = write_bart(self.folder / "scan", kspace)
        header = "\ufeff# Command\r\nfft 3 a b\r\n#dimensions \r\n\r\n 8\t6  \r\n"
        path.with_suffix(".hdr").write_bytes(header.encode())
        self.assert_close(self.read_kspace(path), kspace)

    def test_zero_filling_along_kx_is_accepted(self) -> None:
        kspace = random_kspace(1, 2, 2, 32, 32)
        ky, kx = np.ogrid[-16:16, -16:16]
        for kept in (kx > -8, kx ** 2 + ky ** 2 < 16 ** 2):
            path = write_bart(self.folder / "scan", kspace * kept)
            self.assert_close(self.read_kspace(path), kspace * kept)

    def test_a_mask_that_varies_along_kx_is_refused(self) -> None:
        kept = np.random.default_rng(1).random((16, 16)) < 0.8
        path = write_bart(self.folder / "scan", random_kspace(1, 2, 2, 16, 16) * kept)
        self.assert_refused(path, "varies along the readout")

    def test_bad_data(self) -> None:
        kspace = random_kspace(2, 1, 1, 4, 4)
        self.assert_refused(self.folder / "scan.cfl", "No such file")
        self.assert_refused(write_bart(self.folder / "scan", kspace * 0), "Slice 1 is empty")
        kspace[1, 0, 0, 2, 2] = np.nan
        path = write_bart(self.folder / "scan", kspace)
        self.assert_refused(path, "Slice 2 holds values that are not finite")
        path.write_bytes(path.read_bytes()[:-8])
        self.assert_refused(path, "truncated")
        path.with_suffix(".hdr").unlink()
        self.assert_refused(path, "scan.hdr: No such file")
        path.write_bytes(b"")
        self.assert_refused(path, "empty")

    def test_bad_headers(self) -> None:
        path = write_bart(self.folder / "scan", random_kspace(1, 1, 1, 4, 4))
        for sizes, words in {"4 2 2": "3D", "1 4 4": "non-Cartesian", "4 2 1 1 1 2": "Dimension 5",
                             "4 -4": "whole number", f"{2 ** 62} {2 ** 62}": "limit is 1024",
                             "1024 1024 1 128 1 1 1 1 1 1 30": "samples", "4 2": "needs only",
                             "": "not a BART header"}.items():
            path.with_suffix(".hdr").write_text(f"# Dimensions\n{sizes}\n")
            self.assert_refused(path, words)

    def test_exported_images_are_not_taken_for_kspace(self) -> None:
        images = random_kspace(2, 3, 1, 5, 6)
        nib.save(nib.Nifti1Image(images[:, :, 0].transpose(3, 2, 0, 1), np.eye(4)),
                 self.folder / "cine.nii")
        self.assert_close(self.read_kspace(self.folder / "cine.nii"), images, 0)
        self.assertEqual(self.info(self.folder / "read.cfl")["coils"], 0)
        self.assert_close(self.read_kspace(self.folder / "read.cfl"), images, 0)

    @unittest.skipUnless(shutil.which("bart"), "BART is not installed")
    def test_bart_itself_agrees(self) -> None:
        made, copy, images = (self.folder / name for name in ("made", "copy", "cine.nii"))
        self.succeed("bart", "phantom", "-k", "-s", "2", "-x", "12", made)
        self.assert_close(self.read_kspace(made), read_bart(made))
        nib.save(nib.Nifti1Image(np.ones((4, 3, 2, 5), np.float32), np.eye(4)), images)
        written = self.read_kspace(images)
        self.succeed("bart", "scale", "2", self.folder / "read", copy)
        self.assert_close(read_bart(copy), 2 * written)


if __name__ == "__main__":
    main()
