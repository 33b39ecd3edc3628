"""tricine render, on a small phantom."""
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import CommandTest
from PIL import Image, ImageSequence

SMALL = ("--width", "320", "--height", "240")


class Render(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.tricine("phantom", "-o", "scan.h5", "--size", "64,64,1,6", "--undersampled")
        self.tricine("run", "scan.h5", "-o", "study.h5")

    def render(self, name: str, *options: str) -> Path:
        done = self.tricine("render", "study.h5", "-o", name, *SMALL, *options)
        self.assertEqual(done.stderr, "")
        return self.folder / name

    def pixels(self, *options: str) -> np.ndarray:
        with Image.open(self.render("view.png", *options)) as image:
            return np.asarray(image).astype(int)

    def test_formats(self) -> None:
        before = (self.folder / "study.h5").read_bytes()
        self.assertEqual(self.pixels("--scale", "2").shape, (480, 640, 3))
        self.assertEqual(self.render("a.PDF").read_bytes()[:5], b"%PDF-")
        root = ElementTree.parse(self.render("a.svg")).getroot()
        self.assertEqual(root.get("viewBox"), "0 0 320 240")
        self.assertEqual((self.folder / "study.h5").read_bytes(), before)

    def test_film_loops_through_the_frames_in_one_beat(self) -> None:
        style = ("--overlays", "grid")
        with Image.open(self.render("beat.gif", *style)) as film:
            self.assertEqual(film.info["loop"], 0)
            frames = [(frame.info["duration"], frame.convert("RGB"))
                      for frame in ImageSequence.Iterator(film)]
        self.assertEqual(len(frames), 6)
        # The phantom's heart beats 66 times a minute.
        self.assertAlmostEqual(sum(time for time, _ in frames), 909, delta=6)
        third = self.pixels("--frame", "3", *style)
        errors = [abs(np.asarray(image) - third).mean() for _, image in frames]
        self.assertEqual(np.argmin(errors), 2)
        self.assertLess(errors[2], 2)

    def test_the_cascade_nears_the_reference(self) -> None:
        reference, start, end = (
            self.pixels("--iteration", name, "--overlays", "none")[70:200]
            for name in ("reference", "zero-filled", "result"))
        self.assertLess(abs(end - reference).mean(),
                        abs(start - reference).mean())

    def test_refusals(self) -> None:
        self.assert_refused("scan.h5", "render", "scan.h5", "-o", "no.png")
        self.assert_refused("missing.h5", "render", "missing.h5", "-o", "no.png")
        self.assert_refused("no/no.png", "render", "study.h5", "-o", "no/no.png")
        self.assert_refused(".png", "render", "study.h5", "-o", "study.h5", status=2)
        for status, option, value, cause in (
                (1, "--slice", "2", "slice 2"), (1, "--frame", "0", "frame"),
                (1, "--iteration", "99", "99"), (2, "--map", "speed", "speed"),
                (2, "--overlays", "slice", "slice"), (2, "--width", "99999", "8192")):
            self.assert_refused(cause, "render", "study.h5", "-o", "no.png", option, value,
                                status=status)


if __name__ == "__main__":
    unittest.main()
