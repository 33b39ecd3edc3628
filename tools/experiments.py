#!/usr/bin/python3
"""Trains and scores the recipes in recipes/experiments, and compares them.

See docs/experiments.md. A run whose scores are there is not repeated, and a killed one resumes.
"""
import argparse
import csv
import subprocess
from pathlib import Path

import numpy as np
from scipy import stats

RECIPES = Path(__file__).resolve().parent.parent / "recipes" / "experiments"
SEEDS = (1, 2)
IMAGES = ("psnr_db", "ssim")
MOTION = ("registered_psnr_db", "registered_ssim", "carried_dice", "folded_percent")
MASKS = ("dice", "dice_es", "hausdorff_mm", "lv_ef_error")
ALL = IMAGES + MOTION + MASKS
VARIANTS = {"separate": ALL, "reconstruction-alone": IMAGES, "motion-alone": MOTION,
            "segmentation-alone": MASKS, "shared": ALL, "ed-pseudo": ALL, "ed-plain": ALL,
            "paper": ALL}
# The variant that should win, the one that should lose, and a score for which more is better.
CLAIMS = {
    "Multi-task beats single-task": [("separate", "reconstruction-alone", "psnr_db"),
                                     ("separate", "motion-alone", "registered_psnr_db"),
                                     ("separate", "segmentation-alone", "dice")],
    "Separate encoders beat a shared one": [("separate", "shared", "psnr_db"),
                                            ("separate", "shared", "registered_psnr_db"),
                                            ("separate", "shared", "dice")],
    "Pseudo-labels help": [("ed-pseudo", "ed-plain", "dice_es")],
}


def scores_path(variant: str, seed: int) -> Path:
    return RECIPES / "scores" / f"{variant}-{seed}.csv"


def run(variant: str, seed: int, args: argparse.Namespace) -> None:
    recipe, model = (args.work / f"{variant}-{seed}{suffix}" for suffix in (".ini", ".h5"))
    args.work.mkdir(parents=True, exist_ok=True)
    scores_path(variant, seed).parent.mkdir(exist_ok=True)
    recipe.write_text(
        (RECIPES / f"{variant}.ini").read_text().replace("seed = 1", f"seed = {seed}"))
    for words in (["train", recipe, "--data", args.data, "-o", model],
                  ["evaluate", args.data / "acdc-cine/val", "--model", model, "--acceleration", 8,
                   "-o", scores_path(variant, seed)]):
        subprocess.run([args.tricine, *map(str, words), "--threads", str(args.threads)], check=True)


def seeds_of(*variants: str) -> list[int]:
    return [seed for seed in SEEDS if all(scores_path(name, seed).exists() for name in variants)]


def read(variant: str, seed: int, score: str) -> list[float]:
    """At the last iteration, for each subject."""
    with open(scores_path(variant, seed), newline="") as table:
        last = {row["subject"]: float(row[score] or "nan") for row in csv.DictReader(table)}
    return [last[subject] for subject in sorted(last)]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_means() -> None:
    print_row("Variant", "Seeds", *(f"`{score}`" for score in ALL))
    print_row(*["---"] * (2 + len(ALL)))
    for variant, scores in VARIANTS.items():
        if seeds := seeds_of(variant):
            means = {score: np.nanmean([read(variant, seed, score) for seed in seeds])
                     for score in scores}
            print_row(f"`{variant}`", len(seeds),
                      *(f"{means[score]:.{3 if means[score] < 1 else 2}f}" if score in means else ""
                        for score in ALL))


def print_claims() -> None:
    print_row("Claim", "Against", "Score", "Difference", "95% interval", "By seed", "Verdict")
    print_row(*["---"] * 7)
    for claim, pairs in CLAIMS.items():
        for winner, loser, score in pairs:
            if not (seeds := seeds_of(winner, loser)):
                continue
            gains = np.array([np.subtract(read(winner, seed, score), read(loser, seed, score))
                              for seed in seeds])
            by_subject, by_seed = gains.mean(0), gains.mean(1)
            low, high = stats.t.interval(0.95, by_subject.size - 1, by_subject.mean(),
                                         stats.sem(by_subject))
            verdict = ("held" if min(low, *by_seed) > 0 else
                       "failed" if max(high, *by_seed) < 0 else "undecided")
            print_row(claim, f"`{loser}`", f"`{score}`", f"{by_subject.mean():+.3f}",
                      f"{low:+.3f} to {high:+.3f}", ", ".join(f"{gain:+.3f}" for gain in by_seed),
                      verdict)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", help="such as shared-2; by default all")
    parser.add_argument("--data", type=Path, help="holds acdc-cine; without it nothing is trained")
    parser.add_argument("--work", type=Path, default=Path("build/experiments"))
    parser.add_argument("--tricine", default="build/app/tricine")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    for seed in SEEDS if args.data else ():
        for variant in VARIANTS:
            wanted = not args.runs or f"{variant}-{seed}" in args.runs
            if wanted and not scores_path(variant, seed).exists():
                run(variant, seed, args)
    print_means()
    print()
    print_claims()


if __name__ == "__main__":
    main()
