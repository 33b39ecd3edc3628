"""ISMRMRD raw data."""
import shutil
import unittest
from pathlib import Path

import h5py
import mrd
import numpy as np
from mrd import flag, header, readout, readouts
from scans import ScanTest, main, random_kspace, transform

GENERATOR = "ismrmrd_generate_cartesian_shepp_logan"
KSPACE = random_kspace(2, 3, 2, 9, 7, step=3)
XML = header((7, 9))
DIRECTIONS = {"read_dir": (0.6, 0.8, 0), "phase_dir": (0, 0, 1), "slice_dir": (0.8, -0.6, 0)}


def calibration_mode(mode: str) -> str:
    return f"<parallelImaging><calibrationMode>{mode}</calibrationMode></parallelImaging>"


class MrdTest(ScanTest):
    def write(self, records: list[np.ndarray], xml: str = XML) -> Path:
        return mrd.write(self.folder / "scan.mrd", xml, records)

    def write_stack(self, heights: list[float]) -> Path:
        records = []
        for index, height in enumerate(heights):
            position = height * np.array(DIRECTIONS["slice_dir"]) + (0, 0, 5)
            records += readouts(KSPACE[:1] * (index + 1), slice=index, position=position,
                                **DIRECTIONS)
        return self.write(records)

    def test_phases_or_repetitions_in_any_order(self) -> None:
        for time in ("phase", "repetition"):
            path = self.write(readouts(KSPACE, time)[::-1])
            content = path.read_bytes()
            path.chmod(0o444)
            self.assert_close(self.read_kspace(path), KSPACE)
            self.assertEqual(path.read_bytes(), content)
            path.unlink()

    def test_each_line_is_averaged_by_its_own_count(self) -> None:
        again = np.zeros_like(KSPACE)
        again[..., 3:6, :] = 3 * KSPACE[..., 3:6, :]
        path = self.write(readouts(KSPACE) + readouts(again, average=1, segment=1))
        self.assert_close(self.read_kspace(path), KSPACE + again / 3)

    def test_auxiliary_readouts_are_left_out(self) -> None:
        others = [readout(np.ones((2, 7)), flags=flag(n)) for n in (20, 23, 24, *range(26, 32))]
        marked = readouts(KSPACE, flags=flag(7) | flag(20) | flag(21) | flag(25))
        self.assert_close(self.read_kspace(self.write(others + marked)), KSPACE)

    def test_oversampling(self) -> None:
        kspace = random_kspace(1, 2, 2, 12, 14)
        path = self.write(readouts(kspace), header((14, 12), recon=(7, 9)))
        found = self.info(path)
        self.assertEqual((found["nx"], found["ny"], found["spacing_mm"]), (7, 9, [2, 1.5, None]))
        self.assert_close(transform(self.read_kspace(path), (4,), inverse=True),
                          transform(kspace, (4,), inverse=True)[..., 4:11])

    def test_partial_fourier_asymmetric_echo_and_interpolation(self) -> None:
        kspace = random_kspace(1, 1, 2, 6, 10)
        records = readouts(kspace, center_sample=4, discard_pre=1, discard_post=2)
        xml = header((12, 8), recon=(12, 11), centre=2, field_mm=(24, 16.5))
        expected = np.zeros((1, 1, 2, 11, 12), complex)
        expected[..., 3:9, 3:10] = kspace[..., 1:8]
        self.assert_close(self.read_kspace(self.write(records, xml)), expected)

    def test_noise_is_whitened(self) -> None:
        noise = np.array([[1, 0], [3j, 2]]) @ random_kspace(1, 1, 1, 2, 300)[0, 0, 0]
        covariance = noise @ noise.conj().T
        factor = np.linalg.cholesky(covariance / np.trace(covariance).real * 2)
        scans = [readout(part, flags=flag(19)) for part in np.split(noise, 3, 1)]
        expected = np.einsum("ab,ztbyx->ztayx", np.linalg.inv(factor), KSPACE)
        self.assert_close(self.read_kspace(self.write(scans + readouts(KSPACE))), expected, 2e-3)
        path = self.write([readout(noise[:, :3], flags=flag(19))] + readouts(KSPACE))
        self.assert_close(self.read_kspace(path), KSPACE)
        self.assertIn("not prewhitened", " ".join(self.info(path)["notes"]))

    def test_embedded_calibration_lines_are_image_data(self) -> None:
        centre = np.zeros_like(KSPACE)
        centre[..., 4, :] = (KSPACE[..., 4, :] == 0) * 5
        records = readouts(KSPACE) + readouts(centre, flags=flag(20))
        path = self.write(records, header((7, 9), in_encoding=calibration_mode("embedded")))
        self.assert_close(self.read_kspace(path), KSPACE + centre)

    def test_separate_calibration_fills_the_centre(self) -> None:
        y, x = np.ogrid[-1:1:48j, -1:1:20j]
        coils = np.array([1 / (x + 1j * y - 1.5 * np.exp(1j * angle)) for angle in range(6)])
        body = (x ** 2 + y ** 2 < 0.8) * np.random.default_rng(1).uniform(0.5, 1, (2, 48, 20))
        full = transform(body[None, :, None] * coils, (3, 4))
        other_contrast = transform((coils * np.exp(-x ** 2 - y ** 2) * body[0] ** 2), (1, 2))
        records = readouts(full * (np.arange(48) % 2)[:, None])
        records += readouts(other_contrast[None, None, :, 14:34], flags=flag(20))
        path = self.write(records, header((20, 48), in_encoding=calibration_mode("separate")))
        read = self.read_kspace(path)
        self.assert_close(read[..., 1::2, :], full[..., 1::2, :])
        self.assertFalse(read[..., 0:12:2, :].any())
        error = np.linalg.norm((read - full)[..., 12:36, :]) / np.linalg.norm(full[..., 12:36, :])
        self.assertLess(error, 0.05)

    def test_slices_are_sorted_and_spaced_by_position(self) -> None:
        path = self.write_stack([20, 0, 10])
        self.assert_close(self.read_kspace(path), np.array([n * KSPACE[0] for n in (2, 3, 1)]))
        found = self.info(path)
        self.assertTrue(found["oriented"])
        self.assert_close(found["spacing_mm"], [2, 1.5, 10])
        self.assert_close(found["axes"], list(DIRECTIONS.values()))
        self.assert_close(found["origin_mm"], [-6 * 0.6, -6 * 0.8, 5 - 4 * 1.5])

    def test_a_missing_or_repeated_slice_leaves_the_spacing_unknown(self) -> None:
        for heights in ([0, 10, 30], [0, 10, 10], [0, 0]):
            found = self.info(self.write_stack(heights))
            self.assertIsNone(found["spacing_mm"][2])
            self.assertIn("missing or repeated", " ".join(found["notes"]))

    def test_a_missing_frame_is_noted(self) -> None:
        kspace = KSPACE.copy()
        kspace[1, 2] = 0
        path = self.write(readouts(kspace))
        self.assert_close(self.read_kspace(path), kspace)
        self.assertIn("Slice 2 lacks frame 3", " ".join(self.info(path)["notes"]))

    def test_timing_and_patient(self) -> None:
        records = readouts(KSPACE)
        for record in records:
            record["head"]["physiology_time_stamp"][0, 0] = 3 + 14 * record["head"]["idx"]["phase"]
        subject = ("<subjectInformation><patientName>secret</patientName><patientWeight_kg>70.5"
                   "</patientWeight_kg><patientHeight_m>1.75</patientHeight_m>"
                   "</subjectInformation>")
        found = self.info(self.write(records, header((7, 9), at_top=subject)))
        self.assertEqual((found["frame_ms"], found["weight_kg"], found["height_cm"]),
                         (35, 70.5, 175))
        self.assertNotIn("secret", str(found))

    def test_series_are_never_mixed(self) -> None:
        path = self.write(readouts(KSPACE) + readouts(2 * KSPACE, set=1)
                          + readouts(3 * KSPACE, contrast=1) + readouts(4 * KSPACE, repetition=1))
        mrd.write(path, XML, readouts(5 * KSPACE), "later", "a")
        names = [series["name"] for series in self.info(path)["series"]]
        self.assertEqual(names, ["dataset", "dataset:set2", "dataset:contrast2",
                                 "dataset:repetition2", "later"])
        for factor, name in enumerate(names, 1):
            self.assert_close(self.read_kspace(path, name), factor * KSPACE)
        self.assert_close(self.read_kspace(path), 4 * KSPACE)

    def test_bad_headers(self) -> None:
        for old, new, words in (("cartesian", "radial", "“radial”; non-Cartesian"),
                                ("<z>1<", "<z>8<", "3D"), ("<y>9<", "<y>60000<", "limit is 1024"),
                                ("<x>7<", "<x><", "matrix size"), ("</encoding>", "", "XML")):
            self.assert_refused(self.write(readouts(KSPACE), XML.replace(old, new)), words)

    def test_bad_readouts(self) -> None:
        line = np.ones((2, 7))
        for record, words in ((readout(line, 9), "outside"), (readout(line[:1]), "coils"),
                              (readout(line, center_sample=6), "outside"),
                              (readout(line, kspace_encode_step_2=1), "3D"),
                              (readout(line, phase=999), "limit is 256"),
                              (readout(line, flags=flag(22)), "Reversed"),
                              (readout(line, flags=flag(53)), "Compressed"),
                              (readout(line, number_of_samples=6), "number of samples"),
                              (readout(line * np.nan), "not finite")):
            self.assert_refused(self.write(readouts(KSPACE) + [record]), words)
        self.assert_refused(self.write([readout(line, flags=flag(19))]), "no imaging readouts")
        beat = [readout(line, physiology_time_stamp=(tick, 0, 0)) for tick in range(0, 300, 15)]
        self.assert_refused(self.write(beat), "not yet sorted")
        turned = DIRECTIONS | {"phase_dir": (0.8, -0.6, 0), "slice_dir": (0, 0, 1)}
        views = [readout(line, **DIRECTIONS), readout(line, slice=1, **turned)]
        self.assert_refused(self.write(views), "not parallel")

    def test_bad_files(self) -> None:
        for count, words in ((10 ** 9, "limit of 1048576 readouts"), (10 ** 5, "damaged")):
            with h5py.File(path := self.write(readouts(KSPACE)), "a") as file:
                file["dataset/data"].resize((count,))
            self.assert_refused(path, words)
        with h5py.File(path, "a") as file:
            del file["dataset/data"]
            file["dataset/data"] = np.zeros(3)
        self.assert_refused(path, "damaged")
        path.write_bytes(path.read_bytes()[:-100])
        self.assert_refused(path, "truncated")

    @unittest.skipUnless(shutil.which(GENERATOR), "ismrmrd-tools is not installed")
    def test_file_of_the_formats_own_library(self) -> None:
        path = self.folder / "phantom.h5"
        self.succeed(GENERATOR, *"-m 32 -c 4 -O 2 -r 1 -a 2 -w 8 -n 0 -C -o".split(), path)
        with h5py.File(path) as file:
            truth = file["dataset/coil_images"][0].view(np.complex64)[..., 16:48]
        frames = self.read_kspace(path)[0]
        self.assert_close(transform(frames.sum(0), (1, 2), inverse=True), truth)


if __name__ == "__main__":
    main()
