"""A researcher opens a scan, steps through the cascade and sees the motion."""
import unittest

import numpy as np
from desktop import LAST_ITERATION, WindowTest
from harness import real_data, write_cfl
from PIL import Image

MIDDLE = (460, 360)  # of the canvas, roughly


class Looking(WindowTest):
    def images(self) -> np.ndarray:
        x, y = MIDDLE
        return self.screen()[y - 120:y + 120, x - 150:x + 150]

    def expect_redraw(self, *keys: str) -> None:
        before = self.images()
        self.press(*keys)
        self.wait(lambda: bool((self.images() != before).any()), "a redraw")

    def open(self, name: str) -> None:
        self.press("ctrl+o")
        self.answer("Open a Scan or a Study", "Return",
                    text=f"~/../{name}")

    def test_workflow(self) -> None:
        self.tricine("phantom", "-o", "scan.h5", "--size", "64,72,3,6",
                     "--undersampled")
        self.start()
        self.open("scan.h5")
        self.expect(playing=True)
        self.press("space")
        self.expect(playing=False, slice=1)
        self.expect_enabled("approve")
        self.move_about()
        self.step_through_the_cascade()
        self.show_the_motion()
        self.use_the_mouse()
        self.survive_a_bad_file()
        self.take_it_away()
        self.quit()

        self.start("scan.h5")
        self.expect_enabled("approve")
        self.expect(slice=2, framing="free", playing=False)
        self.assertEqual(len(list(self.shelf.glob("*.h5"))), 1)
        self.quit()

    def move_about(self) -> None:
        self.press("d")
        self.expect(frame=0)
        self.press("Left")
        self.expect(frame=5)
        self.press("Up", "Up", "Right", "Right")
        self.expect(frame=1, slice=0)
        self.press("v", "Down")
        self.expect(layout="stack", slice=1)
        self.press("v", "p")
        self.expect(layout="slice", playing=True)
        self.wait(lambda: self.state("frame") > 2, "the film runs")
        self.press("s")
        self.expect(playing=False, frame=2)

    def step_through_the_cascade(self) -> None:
        self.press(*["comma"] * 20)
        self.expect(iteration=-1, slice=1, frame=2)
        self.press("period", "period", "c")
        self.expect(iteration=1, layout="compare", other_iteration=-2)
        self.press("v", "r")
        self.expect(layout="slice", flick=True)
        self.press("r", *["period"] * 20)
        self.expect(iteration=LAST_ITERATION, flick=False)

    def show_the_motion(self) -> None:
        self.expect_redraw("g")
        self.press("a", "j", "o")
        self.expect(grid=True, arrows=True, map="jacobian", fill=True)
        self.expect_redraw("h")
        self.press("h", "j", "i")
        self.expect(hide_overlays=False, map="none", profile=True)
        self.drag(1, (200, 300), (400, 400))
        self.press("t")
        self.drag(1, (300, 360))
        self.press("Escape")
        self.expect(tool="look")
        self.choose("profile")

    def use_the_mouse(self) -> None:
        self.xdotool("mousemove", *MIDDLE, "click", 5)
        self.expect(slice=2)
        self.xdotool("keydown", "shift", "click", 5, "keyup", "shift")
        self.expect(frame=3)
        self.xdotool("keydown", "ctrl", "click", 4, "keyup", "ctrl")
        self.expect(framing="free", slice=2)
        self.press("f")
        self.expect(framing="heart")
        self.drag(2, MIDDLE, (500, 380))
        self.expect(framing="free")
        self.press("h")
        self.drag(3, MIDDLE, (MIDDLE[0], 0), (0, 0))
        self.wait(lambda: bool(np.median(self.images()) > 240), "bright")
        self.press("w")
        self.wait(lambda: bool(np.median(self.images()) < 200), "as it was")

        # The first button of the toolbar. The keys must outlive the click.
        self.press("v")
        self.expect(layout="stack")
        self.drag(1, (28, 78))
        self.expect(layout="slice")
        self.press("Left")
        self.expect(frame=2, layout="slice")

    def survive_a_bad_file(self) -> None:
        (self.folder / "bad.nii").write_text("not a scan")
        self.open("bad.nii")
        self.answer("Could Not Open It", "Return")
        self.expect(slice=2, frame=2)
        self.expect_enabled("approve")

    def take_it_away(self) -> None:
        film = self.folder / "film.gif"
        self.choose("save-film")
        self.focus("Save the View as a Film")
        self.press("ctrl+a")
        self.answer("Save the View as a Film", "Return", text="~/../film.gif")
        self.wait(film.exists, "the film")
        with Image.open(film) as frames:
            self.assertEqual(frames.n_frames, 6)

    def test_missing_spacing(self) -> None:
        write_cfl(self.folder / "k.cfl", np.random.default_rng(1).normal(size=(32, 32, 1, 1, 2)))
        self.start("k.cfl")
        self.answer("How Large Are the Voxels.", "Return",
                    text="1,5\t1.25\t8")
        self.choose("undersample")
        self.answer("Undersample", "ctrl+a", "4", "Return")
        self.expect(other_iteration=-2)
        self.expect_enabled("approve")
        self.press("ctrl+question")
        self.answer("Shortcuts", "Escape")
        self.quit()
        studies = list(self.shelf.glob("*.h5"))
        self.assertEqual(len(studies), 2)
        for study in studies:
            self.assertRegex(self.tricine("info", study).stdout, r"1\.50*\D+1\.250*\D+8")

    def test_choice_of_series(self) -> None:
        self.start(real_data("siemens/dicom"))
        self.answer("Choose a Series", "Return")
        self.expect_enabled("next-frame")
        self.expect(slice=3)
        self.quit()


if __name__ == "__main__":
    unittest.main()
