"""Times Tricine beside BART and PyTorch, and prints the table of docs/performance.md.

PyTorch is run by the Python that $TRICINE_TORCH_PYTHON names, and left out without one.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import TRICINE, read_cfl, to_kspace, voxels, write_cfl

TORCH = os.environ.get("TRICINE_TORCH_PYTHON")
SLICES = 10
AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
BART = "pics -w 1 -i 300 -C 10 -R T:1024:0:0.003 -R T:3:0:0.0003 -u 0.02".split()


def row(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def timed(*command: str | Path) -> tuple[float, float]:
    """Seconds from start to exit, and peak memory in MB."""
    start = time.perf_counter()
    done = subprocess.run(["time", "--format=%M", *command], check=True, capture_output=True)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def run(source: Path, *options: str) -> tuple[float, float]:
    """The best of three: a virtual machine's first touch of a page can cost ten times as much."""
    study, found = source.with_name("study.h5"), []
    for _ in range(3):
        study.unlink(missing_ok=True)
        found.append(timed(TRICINE, "run", source, "-o", study, "--device", "cpu",
                           "--spacing", "1.33,1.33,10", *options))
    return min(found)


def time_slice(name: str, source: Path) -> float:
    seconds, megabytes = run(source)
    row(f"`run`, {name}", f"{seconds / SLICES:.2f} s a slice, {megabytes:.0f} MB")
    return seconds / SLICES


def time_convolutions(source: Path) -> tuple[float, float]:
    """A slice's time and that of its convolutions, in one run, as a machine's speed drifts."""
    study = source.with_name("profiled.h5")
    study.unlink(missing_ok=True)
    start = time.perf_counter()
    profile = subprocess.run(
        [TRICINE, "run", source, "-o", study, "--device", "cpu", "--spacing", "1.33,1.33,10",
         "--profile"], check=True, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    return seconds / SLICES, sum(float(line.split()[3]) for line in profile.stderr.splitlines()
                                 if line.startswith("conv ")) / 1000 / SLICES


def undersample(images: np.ndarray, coils: int) -> np.ndarray:
    """Eight-fold, with a 25th of the lines in the centre. [x, y, coil, slice, frame]"""
    random, side = np.random.default_rng(1), len(images)
    x, y = 2 * np.indices(images.shape[:2]) / side - 1
    offsets = (x + 1j * y)[..., None] - 1.6 * np.exp(2j * np.pi * np.arange(coils) / coils)
    maps = (1 / offsets).astype(np.complex64)
    centre = np.arange(side // 2 - side // 50, side // 2 + side // 50)
    outer = np.setdiff1d(np.arange(side), centre)
    kspace = np.zeros((side, side, coils, *images.shape[2:]), np.complex64)
    for z, t in np.ndindex(images.shape[2:]):
        lines = np.r_[centre, random.choice(outer, side // 8 - len(centre), replace=False)]
        kspace[..., z, t][:, lines] = to_kspace(images[:, :, None, z, t] * maps)[:, lines]
    return kspace


def time_commands(folder: Path) -> np.ndarray:
    """Gives the images that it used."""
    timed(TRICINE, "phantom", "-o", folder / "phantom.h5", "--size", f"256,256,{SLICES},20")
    time_slice("fully sampled", folder / "phantom.h5")
    timed(TRICINE, "export", folder / "study.h5", "-o", folder / "phantom")
    images = voxels(folder / "phantom" / "cine.nii.gz")
    one_coil = write_cfl(folder / "one.cfl", undersample(images, 1))
    ours = time_slice("one coil", one_coil)
    whole, seconds = min(time_convolutions(one_coil) for _ in range(3))
    row("Its convolutions alone", f"{seconds:.2f} s a slice: {whole / seconds:.2f}x")
    for command, output in (("export", "export"), ("report", "report.pdf")):
        seconds, _ = timed(TRICINE, command, folder / "study.h5", "-o", folder / output)
        row(f"`{command}`", f"{seconds:.2f} s")
    time_slice("8 coils", write_cfl(folder / "eight.cfl", undersample(images, 8)))

    middle = read_cfl(one_coil)[:, :, :, [SLICES // 2]]
    write_cfl(folder / "slice.cfl", middle * 64 / np.abs(middle).max())
    write_cfl(folder / "ones.cfl", np.ones((256, 256, 1, 1, 1)))
    seconds, _ = timed("bart", *BART, folder / "slice", folder / "ones", folder / "bart")
    row("BART, one slice", f"{seconds:.1f} s: {seconds / ours:.0f}x")
    return images


def time_growth(folder: Path, images: np.ndarray) -> None:
    def measure(side: int = 160, slices: int = 2, frames: int = 10, coils: int = 1) -> str:
        rows = np.arange(side) * len(images) // side
        picked = np.ix_(rows, rows, 4 + np.arange(slices) % 2, np.arange(frames) * 20 // frames)
        found = run(write_cfl(folder / "grown.cfl", undersample(images[picked], coils)))
        return "%.2f s, %.0f MB" % found

    row("`run` on 2 slices of 160 x 160 x 10, one coil", measure())
    row("100 frames", measure(frames=100))
    row("20 slices", measure(slices=20))
    row("60 slices", measure(slices=60))
    row("508 x 508 pixels", measure(side=508))
    row("10 coils", measure(coils=10))


def figures(environment: dict[str, str], *command: str | Path) -> dict[str, list[float]]:
    lines = subprocess.run(command, env=os.environ | environment, check=True, text=True,
                           stdout=subprocess.PIPE).stdout.splitlines()
    return {job: list(map(float, numbers)) for job, *numbers in map(str.split, lines)}


def time_network(folder: Path, name: str, environment: dict[str, str], *peers: list[str]) -> None:
    ours = figures(environment, sys.argv[1], folder)
    for job, (seconds,) in ours.items():
        row(f"The network, {job}, {name}", f"{seconds:.3f} s")
    for peer in peers if TORCH else []:
        script = Path(__file__).with_name("pytorch_peer.py")
        theirs = figures(environment, TORCH, script, folder, *peer)
        for job, (seconds, difference) in theirs.items():
            row(f"PyTorch {' '.join(peer)}, {job}, {name}",
                f"{seconds:.3f} s: {seconds / ours[job][0]:.1f}x; results differ by {difference:g}")


def main() -> None:
    os.environ.pop("OMP_WAIT_POLICY", None)  # the tests' setting would slow every program
    with tempfile.TemporaryDirectory() as scratch:
        time_growth(Path(scratch), time_commands(Path(scratch)))
        time_network(Path(scratch), "all instructions", {}, ["bf16"], ["bf16", "compile"])
        time_network(Path(scratch), "AVX2 only", AVX2, ["fp32"])


if __name__ == "__main__":
    main()
