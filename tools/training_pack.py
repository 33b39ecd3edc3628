"""Make a small copy of the data that a recipe trains on.

Images become 8-bit NIfTI, and cines keep their two middle slices. Every folder gives the same
share of its subjects, as many as fit. Headers other than the geometry are left behind.
"""
import argparse
import configparser
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nibabel
import numpy

CINE_SLICES = 2


def recipe_folders(recipe: Path) -> list[str]:
    stages = configparser.ConfigParser(interpolation=None)
    stages.read(recipe, encoding="utf-8")
    lists = [stage.get(key, "") for stage in stages.values() for key in ("data", "validation")]
    return sorted({name.strip() for names in lists for name in names.split(",")} - {""})


def interleaved_subjects(data: Path, folders: list[str]) -> list[Path]:
    """Relative to `data`, in an order of which any start holds the same share of each folder."""
    ranked = []
    for folder in folders:
        subjects = sorted(path for path in (data / folder).iterdir() if path.is_dir())
        # ACDC is sorted by disease, so its first subjects would all have the same one.
        ranks = numpy.random.default_rng(1).permutation(len(subjects)) / len(subjects)
        ranked += [(rank, path.relative_to(data)) for rank, path in zip(ranks, subjects)]
    return [path for _, path in sorted(ranked)]


def shrink(source: Path, target: Path, is_cine: bool) -> None:
    image = nibabel.load(source)
    if is_cine:
        first = max(image.shape[2] - CINE_SLICES, 0) // 2
        image = image.slicer[:, :, first:first + CINE_SLICES]
    values = image.get_fdata()
    if "_gt." not in source.name:
        values = values * (255 / max(numpy.percentile(values, 99.95), 1e-20))
    small = nibabel.Nifti1Image(values.round().clip(0, 255).astype(numpy.uint8), image.affine)
    small.header.set_zooms(image.header.get_zooms())
    small.header.set_xyzt_units(*image.header.get_xyzt_units())
    nibabel.save(small, target)


def pack_acdc(subject: Path, target: Path) -> None:
    is_cine = any(subject.glob("*_4d.nii*"))
    target.mkdir()
    shutil.copyfile(subject / "Info.cfg", target / "Info.cfg")
    for source in subject.glob("*.nii*"):
        shrink(source, target / source.name, is_cine)


def pack_other(subject: Path, target: Path, tricine: str) -> None:
    """Any other cine, as Tricine reads it."""
    with tempfile.TemporaryDirectory() as work:
        for arguments in (["run", str(subject), "-o", f"{work}/study.h5"],
                          ["export", f"{work}/study.h5", "-o", f"{work}/export"]):
            done = subprocess.run([tricine, *arguments], capture_output=True, text=True)
            if done.returncode:
                raise OSError(done.stderr.strip())
        shrink(Path(work, "export", "cine.nii.gz"), target.with_name(f"{target.name}.nii.gz"), True)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))


def pack(data: Path, output: Path, folders: list[str], room: int, tricine: str) -> None:
    subjects = interleaved_subjects(data, folders)
    packed = 0
    for subject in subjects:
        with tempfile.TemporaryDirectory() as work:
            target = Path(work, subject.name)
            if (data / subject / "Info.cfg").exists():
                pack_acdc(data / subject, target)
            else:
                pack_other(data / subject, target, tricine)
            room -= size_of(Path(work))
            if room < 0:
                break
            shutil.copytree(work, output / subject.parent, dirs_exist_ok=True)
            (output / subject.parent).chmod(0o755)
        packed += 1
    print(f"The training pack holds {packed} of {len(subjects)} subjects.", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tricine", required=True)
    parser.add_argument("--recipe", type=Path, required=True)
    parser.add_argument("--bytes", type=int, required=True)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    try:
        pack(args.data, args.output, recipe_folders(args.recipe), args.bytes, args.tricine)
    except OSError as error:
        sys.exit(f"The training pack cannot be made: {error}")


if __name__ == "__main__":
    main()
