#!/usr/bin/python3
"""Measures how a model holds up away from its usual setting. See docs/model.md."""
import argparse
import csv
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import nibabel as nib
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[np.float64]


@dataclass
class Subject:
    cine: Array  # x, y, slice, frame
    labels: list[Array]  # at ED and ES
    frames: list[int]  # of those, from 0
    spacing: list[float]


def load(folder: Path) -> Subject:
    """The three middle slices of an ACDC cine."""
    masks = sorted(folder.glob("*_gt.nii.gz"))
    images = [nib.load(path) for path in (next(folder.glob("*_4d.nii.gz")), *masks)]
    middle = images[0].shape[2] // 2
    cine, *labels = (image.get_fdata()[:, :, middle - 1:middle + 2] for image in images)
    return Subject(cine, labels, [int(path.name.split("frame")[1][:2]) - 1 for path in masks],
                   list(images[1].header.get_zooms()))


def save(subject: Subject, folder: Path) -> None:
    folder.mkdir(parents=True)
    ed, es = (frame + 1 for frame in subject.frames)
    (folder / "Info.cfg").write_text(f"ED: {ed}\nES: {es}\n")
    kind = np.complex64 if np.iscomplexobj(subject.cine) else np.float32
    volumes = {"4d": subject.cine.astype(kind),
               f"frame{ed:02}_gt": subject.labels[0].astype(np.uint8),
               f"frame{es:02}_gt": subject.labels[1].astype(np.uint8)}
    for name, volume in volumes.items():
        nib.save(nib.Nifti1Image(volume, np.diag([*subject.spacing, 1])),
                 folder / f"{folder.name}_{name}.nii.gz")


def with_frames(subject: Subject, count: int) -> Subject:
    """Interpolated round the beat, with a frame on ED and one on ES."""
    total, (ed, es) = subject.cine.shape[3], subject.frames
    systole = (es - ed) % total
    new_es = round(systole * count / total)
    times: Array = ed + np.interp(np.arange(count), [0, new_es, count], [0, systole, total])
    before, share = times.astype(int), times % 1
    early, late = (subject.cine[..., frames % total] for frames in (before, before + 1))
    cine = np.where(share > 0, early + share * (late - early), early)
    return Subject(cine, subject.labels, [0, new_es], subject.spacing)


def with_pixels(subject: Subject, mm: float) -> Subject:
    def zoom(volume: Array, order: int) -> Array:
        factors = [subject.spacing[0] / mm, subject.spacing[1] / mm, 1, 1][:volume.ndim]
        return np.array(ndimage.zoom(volume, factors, order=order, grid_mode=True, mode="reflect"))

    labels = [np.argmax([zoom(1.0 * (mask == label), 1) for label in range(4)], 0)
              for mask in subject.labels]
    return Subject(np.abs(zoom(subject.cine, 3)), labels, subject.frames,
                   [mm, mm, subject.spacing[2]])


def in_a_corner(subject: Subject) -> Subject:
    """Of an empty field twice as wide."""
    def pad(volume: Array) -> Array:
        return np.pad(volume, [(0, n if axis < 2 else 0) for axis, n in enumerate(volume.shape)])

    return Subject(pad(subject.cine), list(map(pad, subject.labels)), subject.frames,
                   subject.spacing)


def with_blotchy_phase(subject: Subject) -> Subject:
    """Random blotches of 1.5 rad and about 2 cm, and others of 0.2 rad that swing with the beat."""
    random, (*grid, frames) = np.random.default_rng(1), subject.cine.shape
    still, swinging = (ndimage.gaussian_filter(random.normal(size=grid), (6, 6, 0))[..., None]
                       for _ in range(2))
    swing = np.sin(2 * np.pi * np.arange(frames) / frames)
    phase = 1.5 * still / still.std() + 0.2 * swinging / swinging.std() * swing
    return Subject(subject.cine * np.exp(1j * phase), subject.labels, subject.frames,
                   subject.spacing)


CHANGES: dict[str, Callable[[Subject], Subject]] = {
    "12 frames": lambda subject: with_frames(subject, 12),
    "50 frames": lambda subject: with_frames(subject, 50),
    "0.7 mm": lambda subject: with_pixels(subject, 0.7),
    "2.2 mm": lambda subject: with_pixels(subject, 2.2),
    "in a corner": in_a_corner,
    "blotchy phase": with_blotchy_phase,
}


class Checks:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.data, self.work, self.program = args.data, work, args.tricine
        self.options = ["--threads", args.threads] + ["--model", args.model] * bool(args.model)

    def tricine(self, *words: object) -> None:
        computes = words[0] in ("run", "evaluate")
        subprocess.run([self.program, *map(str, [*words, *self.options * computes])], check=True,
                       capture_output=True)

    def run(self, scan: Path) -> Path:
        study = Path(tempfile.mkdtemp(dir=self.work)) / "study.h5"
        self.tricine("run", scan, "-o", study)
        return study

    def undersample(self, scan: Path) -> Path:
        fast = Path(tempfile.mkdtemp(dir=self.work)) / "scan.h5"
        self.tricine("simulate", scan, "-o", fast)
        return fast

    def evaluate(self, title: str, folder: Path, *sampling: object) -> None:
        self.tricine("evaluate", folder, "-o", self.work / "scores.csv", *sampling)
        with open(self.work / "scores.csv", newline="") as table:
            rows = list(csv.DictReader(table))
        start, psnr, dice = (np.reshape([float(row[key]) for row in rows],
                                        (-1, int(rows[-1]["iteration"])))
                             for key in ("view_shared_psnr_db", "psnr_db", "dice"))
        steps = np.diff(psnr, prepend=start[:, :1])
        print(f"| {title} | {psnr[:, -1].mean():.1f} | {(psnr - start)[:, -1].min():+.1f} | "
              f"{steps.min():+.2f} | {dice[:, -1].mean():.3f} |", flush=True)

    def settings(self) -> None:
        print("| Setting | PSNR, dB | Least gain on view sharing | Least gain of an iteration "
              "| Dice |\n|---|---|---|---|---|")
        subjects = [load(folder) for folder in sorted(self.data.glob("acdc-cine/val/*/"))]
        for number, subject in enumerate(subjects):
            save(subject, self.work / "plain" / f"subject{number}")
            for title, change in CHANGES.items():
                save(change(subject), self.work / title / f"subject{number}")
        for pattern in ("random", "lattice"):
            for factor in (4, 8, 16):
                self.evaluate(f"{factor}-fold, {pattern}", self.work / "plain",
                              "--acceleration", factor, "--pattern", pattern)
        for title in CHANGES:
            self.evaluate(title, self.work / title)

    def measure(self, scan: Path) -> dict[str, float]:
        self.tricine("export", self.run(scan), "-o", self.work / "export")
        return dict(json.loads((self.work / "export/measurements.json").read_text()))

    def agreement(self) -> None:
        print("| Study | LV EF, points | LV EDV | LV ESV | LV mass | RV EDV | RV ESV | ES, frames |"
              "\n|---|---|---|---|---|---|---|---|")
        for scan in (*sorted(self.data.glob("sunnybrook/*/*/dicom")), self.data / "siemens"):
            full, fast = self.measure(scan), self.measure(self.undersample(scan))
            shares = (f"{100 * (fast[key] / full[key] - 1):+.1f}%" for key in
                      ("lv_edv_ml", "lv_esv_ml", "lv_mass_g", "rv_edv_ml", "rv_esv_ml"))
            print(f"| {'/'.join(scan.relative_to(self.data).parts[:2])} | "
                  f"{fast['lv_ef_percent'] - full['lv_ef_percent']:+.1f} | {' | '.join(shares)} | "
                  f"{fast['es_frame'] - full['es_frame']:+} |", flush=True)

    def confidence(self) -> None:
        found = []
        for folder in sorted(self.data.glob("acdc-edes/val/*/")):
            with h5py.File(self.run(folder)) as study:
                for frame, path in enumerate(sorted(folder.glob("*_gt.nii.gz"))):
                    for z, truth in enumerate(nib.load(path).get_fdata().T):
                        labels, sure = (study[f"prediction/{z}/{name}"][frame]
                                        for name in ("labels", "confidence"))
                        if labels.any() or truth.any():
                            found.append((dice_of(labels, truth), confidence_of(labels, sure)))
        by_dice, by_confidence = np.argsort(found, axis=0, kind="stable").T
        worst = set(by_dice[:len(found) // 10])
        print(f"Of {len(found)} masks, the least confident quarter holds "
              f"{len(worst & set(by_confidence[:len(found) // 4]))} of the worst {len(worst)}.")


def dice_of(labels: Array, truth: Array) -> float:
    pairs = [(labels == label, truth == label) for label in (1, 2, 3)]
    dices = [2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in pairs if (a | b).any()]
    return float(np.mean(dices))


def confidence_of(labels: Array, sure: Array) -> float:
    """As the window ranks them."""
    wrong = 1 - sure / 255
    return float(1 - wrong.sum() / (np.where(labels > 0, 1, wrong).sum() + 20))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with acdc-cine, acdc-edes, sunnybrook, siemens")
    parser.add_argument("--only", choices=["settings", "agreement", "confidence"])
    parser.add_argument("--tricine", default="build/app/tricine")
    parser.add_argument("--model")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        checks = Checks(args, Path(work))
        for check in (checks.settings, checks.agreement, checks.confidence):
            if args.only in (None, check.__name__):
                check()
                print()


if __name__ == "__main__":
    main()
