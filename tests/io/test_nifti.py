"""NIfTI files, judged by nibabel."""
import gzip
from pathlib import Path

import nibabel as nib
import numpy as np
from scans import ScanTest, main
from scipy.spatial.transform import Rotation

VOXELS = np.arange(5 * 4 * 3 * 2).reshape(5, 4, 3, 2)
OBLIQUE = nib.affines.from_matvec(
    Rotation.from_rotvec([0.5, -0.7, 0.3]).as_matrix() * [1.25, 1.5, -8], [10, -20, 30])


class NiftiTest(ScanTest):
    def save(self, image: nib.Nifti1Image, name: str = "cine.nii") -> Path:
        nib.save(image, self.folder / name)
        return self.folder / name

    def patch(self, image: nib.Nifti1Image, **fields: object) -> Path:
        """Saves it with header fields that nibabel would have put right."""
        path = self.save(image)
        content = path.read_bytes()
        header = nib.Nifti1Header(content[:348])
        for name, value in fields.items():
            header[name] = value
        path.write_bytes(header.binaryblock + content[348:])
        return path

    def test_every_type_version_and_byte_order(self) -> None:
        codes = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8", "c8", "c16")
        for index, code in enumerate(codes):
            kind = (nib.Nifti1Image, nib.Nifti2Image)[index % 2]
            header = kind.header_class(endianness="<>"[index % 3 % 2])
            voxels = VOXELS * {"u": 1, "i": -1, "f": 1e-6, "c": 1 - 2j}[code[0]]
            image = kind(voxels.astype(code), np.eye(4), header, dtype=code)
            path = self.save(image, "cine.nii.gz" if index % 4 else "cine.nii")
            with self.subTest(code):
                self.assert_close(np.asarray(self.read_nifti(path).dataobj), voxels, 1e-7)

    def test_scaling_extensions_three_axes_and_any_name(self) -> None:
        image = nib.Nifti1Image(VOXELS[..., 0].astype(np.int16), np.eye(4))
        image.header.extensions.append(nib.nifti1.Nifti1Extension("comment", b"x" * 501))
        path = self.patch(image, scl_slope=0.5, scl_inter=-3).rename(self.folder / "scan")
        self.assert_close(self.read_nifti(path).get_fdata(), VOXELS[..., :1] / 2 - 3, 0)

    def test_export_overlays_the_input_and_carries_no_text(self) -> None:
        image = nib.Nifti1Image(VOXELS.astype(np.float32), OBLIQUE)
        image.header["descrip"] = "secret"
        image.header.set_xyzt_units("mm", "msec")
        image.header["pixdim"][4] = 35
        header = self.read_nifti(self.save(image)).header
        self.assert_close(header.get_sform(), OBLIQUE)
        self.assert_close(header.get_qform(), OBLIQUE)
        self.assertEqual((header["qform_code"], header["sform_code"]), (1, 1))
        self.assertNotIn(b"secret", gzip.decompress((self.folder / "read.nii.gz").read_bytes()))
        self.assertAlmostEqual(self.info(self.folder / "read.nii.gz")["frame_ms"], 35, 4)

    def test_qform_alone_and_metres(self) -> None:
        image = nib.Nifti1Image(VOXELS.astype(np.float32), None)
        image.set_qform(np.diag([1e-3, 1e-3, 1e-3, 1]) @ OBLIQUE, 1)
        image.header.set_xyzt_units("meter")
        self.assert_close(self.read_nifti(self.save(image)).affine, OBLIQUE)

    def test_pixdim_overrules_the_sform_of_acdc(self) -> None:
        image = nib.Nifti1Image(VOXELS.astype(np.float32), np.diag([-1, -1, 1, 1]))
        path = self.patch(image, pixdim=[1, 1.5, 1.25, 10, 1, 1, 1, 1])
        self.assert_close(self.read_nifti(path).affine, np.diag([-1.5, -1.25, 10, 1]))
        found = self.info(path)
        self.assertEqual((found["oriented"], found["frame_ms"]), (False, None))
        self.assertIn("pixdim", found["notes"][0])

    def test_shifted_slices_are_spaced_by_their_planes(self) -> None:
        sheared = np.diag([2.0, 2, 8, 1])
        sheared[0, 2] = 6
        path = self.save(nib.Nifti1Image(VOXELS.astype(np.float32), sheared))
        self.assert_close(self.info(path)["spacing_mm"], [2, 2, 8])

    def test_an_unknown_spacing_stays_unknown(self) -> None:
        for spacing, expected in (([1, 1, 1], [None] * 3), ([1, 1, 8], [1, 1, 8]),
                                  ([1.5, 1.5, 1], [1.5, 1.5, None])):
            self.read_nifti(self.save(nib.Nifti1Image(VOXELS * 1.0, np.diag([*spacing, 1]))))
            self.assertEqual(self.info(self.folder / "read.nii.gz")["spacing_mm"], expected)

    def test_displacement_is_in_lps_millimetres(self) -> None:
        field = self.read_nifti(self.save(nib.Nifti1Image(VOXELS * 1.0, OBLIQUE)), "shift")
        self.assertEqual(field.header["intent_code"], 1007)
        lps = OBLIQUE[:3, :3] @ [2, -1, 0] * [-1, -1, 1]
        self.assert_close(field.get_fdata(), np.broadcast_to(lps, (5, 4, 3, 1, 3)))
        self.assert_refused(self.folder / "read.nii.gz", "more than four axes")

    def test_a_file_larger_than_the_buffers(self) -> None:
        voxels = np.random.default_rng(1).random((400, 300, 1, 2), np.float32)
        read = self.read_nifti(self.save(nib.Nifti1Image(voxels, np.eye(4))))
        self.assert_close(read.get_fdata(), voxels, 0)

    def test_bad_files(self) -> None:
        image = nib.Nifti1Image(np.random.default_rng(1).random((20, 20, 2, 2)), np.eye(4))
        self.assert_refused(self.patch(image, dim=[4, 30000, 4, 3, 2, 1, 1, 1]), "limit is 1024")
        self.assert_refused(self.patch(image, dim=[4, 5, 0, 3, 2, 1, 1, 1]), "empty")
        self.assert_refused(self.patch(image, datatype=1), "data type 1")
        for name in ("cine.nii", "cine.nii.gz"):
            content = self.save(image, name).read_bytes()
            for length in (300, len(content) - 4):
                (self.folder / name).write_bytes(content[:length])
                self.assert_refused(self.folder / name, "truncated")
        (self.folder / name).write_bytes(content[:-8] + bytes(4) + content[-4:])
        self.assert_refused(self.folder / name, "damaged")
        self.assert_refused(self.save(nib.Nifti1Image(VOXELS + np.inf, None)), "not finite")


if __name__ == "__main__":
    main()
