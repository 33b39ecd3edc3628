"""CMRxRecon's MAT files."""
from pathlib import Path

import h5py
import numpy as np
import scipy.io
from scans import ScanTest, main, random_kspace, write_mat73


def write_mat5(path: Path, variables: dict[str, np.ndarray], packed: bool = True) -> Path:
    reversed_axes = {name: values.T for name, values in variables.items()}
    scipy.io.savemat(path, reversed_axes, do_compression=packed)
    return path


WRITERS = (write_mat73, write_mat5)
FULL = random_kspace(2, 3, 4, 9, 7)
STORED = FULL.swapaxes(0, 1)


class MatTest(ScanTest):
    def test_versions_names_and_precisions(self) -> None:
        kspace = random_kspace(2, 3, 4, 9, 7, step=3)
        for write in WRITERS:
            for name, kind in (("kspace_full", "c8"), ("kus", "c16"), ("kspace_sub08", "c8")):
                path = write(self.folder / "scan.mat", {name: kspace.swapaxes(0, 1).astype(kind)})
                self.assert_close(self.read_kspace(path), kspace)

    def test_one_coil_and_dropped_axes(self) -> None:
        for write in WRITERS:
            path = write(self.folder / "scan.mat", {"kspace_single_full": STORED[:, :, 0]})
            self.assert_close(self.read_kspace(path), FULL[:, :, :1])
            self.assert_close(self.read_kspace(write(path, {"kspace": STORED[0]})), FULL[:, :1])

    def test_mask_of_2023(self) -> None:
        mask = np.zeros((9, 7))
        mask[::2] = 1
        for write in WRITERS:
            write(self.folder / "cine_sax_mask.mat", {"mask04": mask})
            path = write(self.folder / "cine_sax.mat", {"kspace_sub04": STORED})
            self.assert_close(self.read_kspace(path), FULL * mask)
            self.assert_refused(self.folder / "cine_sax_mask.mat", "no k-space")
            write(self.folder / "cine_sax_mask.mat", {"mask04": mask.T})
            self.assert_refused(path, "cine_sax_mask.mat: The mask does not have the size")

    def test_mask_of_2024_in_its_own_tree(self) -> None:
        mask = random_kspace(1, 3, 1, 9, 7, step=3)[0, :, 0] != 0
        data, masks = self.folder / "UnderSample_Task2/P1", self.folder / "Mask_Task2/P1"
        data.mkdir(parents=True)
        masks.mkdir(parents=True)
        path = write_mat73(data / "cine_sax_kus_ktUniform4.mat", {"kus": STORED})
        write_mat5(masks / "cine_sax_mask_ktUniform4.mat", {"mask": mask})
        self.assert_close(self.read_kspace(path), FULL * mask[:, None])
        spokes = np.eye(9, 7) + np.eye(9, 7)[::-1]
        write_mat73(masks / "cine_sax_mask_ktUniform4.mat", {"mask": spokes})
        self.assert_refused(path, "radial")

    def test_each_variable_is_a_series(self) -> None:
        path = write_mat73(self.folder / "scan.mat", {"kus": 2 * STORED, "kspace_full": STORED})
        self.assertEqual(self.info(path)["series"], [{"name": "kspace_full", "chosen": True},
                                                     {"name": "kus", "chosen": False}])
        self.assert_close(self.read_kspace(path, "kus"), 2 * FULL)
        self.assert_refused(path, "no series “other”", "other")

    def test_bad_files(self) -> None:
        path = self.folder / "scan.mat"
        for write in (*WRITERS, lambda *arguments: write_mat5(*arguments, packed=False)):
            self.assert_refused(write(path, {"kus": STORED.real}), "not complex")
            path.write_bytes(write(path, {"kus": STORED}).read_bytes()[:-100])
            self.assert_refused(path, "truncated")
        content = write_mat5(path, {"kus": STORED}).read_bytes()
        path.write_bytes(content[:-2000] + bytes(8) + content[-1992:])
        self.assert_refused(path, "damaged")
        self.assert_refused(write_mat5(self.folder / "cine_lax.mat", {"kus": STORED}), "long-axis")
        with h5py.File(path, "w") as file:
            file.create_dataset("kus", (9999, 9, 9, 999, 999), [("real", "f4"), ("imag", "f4")])
        self.assert_refused(path, "limit is 256")
        with h5py.File(path, "w") as file:
            file["kspace"] = FULL[0]
        self.assert_refused(path, "fastMRI")


if __name__ == "__main__":
    main()
