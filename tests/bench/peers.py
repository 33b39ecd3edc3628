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
    """Seconds from start to exit, and peak memory in MB, which starts from this script's own."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def run(name: str, source: Path, with_memory: bool = True) -> float:
    study = source.with_name("study.h5")
    study.unlink(missing_ok=True)
    seconds, megabytes = timed(TRICINE, "run", source, "-o", study, "--device", "cpu",
                               "--spacing", "1.33,1.33,10")
    memory = f", {megabytes:.0f} MB" if with_memory else ""
    row(f"`run`, {name}", f"{seconds / SLICES:.2f} s a slice{memory}")
    return seconds / SLICES


def undersample(images: np.ndarray, coils: int) -> np.ndarray:
    """Eight-fold: 10 lines in the centre and 22 others. [x, y, coil, slice, frame]"""
    random = np.random.default_rng(1)
    x, y = np.indices(images.shape[:2]) / 128 - 1
    offsets = (x + 1j * y)[..., None] - 1.6 * np.exp(2j * np.pi * np.arange(coils) / coils)
    maps = (1 / offsets).astype(np.complex64)
    outer = np.r_[:123, 133:256]
    kspace = np.zeros((256, 256, coils, *images.shape[2:]), np.complex64)
    for z, t in np.ndindex(images.shape[2:]):
        lines = np.r_[123:133, random.choice(outer, 22, replace=False)]
        kspace[..., z, t][:, lines] = to_kspace(images[:, :, None, z, t] * maps)[:, lines]
    return kspace


def time_commands(folder: Path) -> None:
    timed(TRICINE, "phantom", "-o", folder / "phantom.h5", "--size", f"256,256,{SLICES},20")
    run("fully sampled", folder / "phantom.h5")
    timed(TRICINE, "export", folder / "study.h5", "-o", folder / "phantom")
    images = voxels(folder / "phantom" / "cine.nii.gz")
    one_coil = write_cfl(folder / "one.cfl", undersample(images, 1))
    ours = run("one coil", one_coil)
    for command, output in (("export", "export"), ("report", "report.pdf")):
        seconds, _ = timed(TRICINE, command, folder / "study.h5", "-o", folder / output)
        row(f"`{command}`", f"{seconds:.2f} s")
    run("8 coils", write_cfl(folder / "eight.cfl", undersample(images, 8)), with_memory=False)

    middle = read_cfl(one_coil)[:, :, :, [SLICES // 2]]
    write_cfl(folder / "slice.cfl", middle * 64 / np.abs(middle).max())
    write_cfl(folder / "ones.cfl", np.ones((256, 256, 1, 1, 1)))
    seconds, _ = timed("bart", *BART, folder / "slice", folder / "ones", folder / "bart")
    row("BART, one slice", f"{seconds:.1f} s: {seconds / ours:.0f}x")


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
    with tempfile.TemporaryDirectory() as scratch:
        time_commands(Path(scratch))
        time_network(Path(scratch), "all instructions", {}, ["bf16"], ["bf16", "compile"])
        time_network(Path(scratch), "AVX2 only", AVX2, ["fp32"])


if __name__ == "__main__":
    main()
