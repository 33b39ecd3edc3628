"""A clinician works through a list: corrects, types, flags and approves."""
import json
import unittest
from typing import Any, Optional

import numpy as np
from desktop import WindowTest
from harness import voxels, write_nifti

# Each frame has a ground of its own grey, by which it is known on the screen,
# and two white pixels on one row.
GROUNDS = (100, 80, 60, 40)
LEFT, RIGHT, ROW = 29, 34, 23
Point = tuple[float, float]


class Reviewing(WindowTest):
    def export(self, study: str) -> tuple[np.ndarray, Any]:
        self.tricine("export", study, "-o", "out")
        labels = voxels(self.folder / "out" / "labels.nii.gz")
        values = (self.folder / "out" / "measurements.json").read_text()
        return labels, json.loads(values)

    def find_marks(self, frame: int) -> Optional[tuple[Point, Point]]:
        screen = self.screen()[:, :940].astype(int)
        grey = np.where(np.ptp(screen, axis=2) == 0, screen[..., 0], -9)
        ground = abs(grey - 256 * GROUNDS[frame] / 110) < 2
        rows = np.flatnonzero(ground.sum(axis=1) > 100)
        columns = np.flatnonzero(ground.sum(axis=0) > 100)
        if len(rows) < 50 or len(columns) < 50:
            return None
        y, x = np.nonzero(grey[rows[0]:rows[-1], columns[0]:columns[-1]]
                          == 255)
        left = x < x.mean()
        height = rows[0] + y.mean()
        return ((columns[0] + x[left].mean(), height),
                (columns[0] + x[~left].mean(), height))

    def test_painting_hits_the_pixels_pointed_at(self) -> None:
        cine = np.zeros((64, 48, 1, len(GROUNDS)), np.float32) + GROUNDS
        cine[[LEFT, RIGHT], ROW] = 1000
        write_nifti(self.folder / "marks.nii", cine, np.diag([1.5, 2.5, 8, 1]))
        self.tricine("run", "marks.nii", "-o", "marks.h5")
        expected, _ = self.export("marks.h5")
        self.start("marks.h5")
        self.expect_enabled("approve")
        self.choose("pixels")
        self.press("1", "shift+f", *["bracketleft"] * 5)
        self.expect(tool="brush", label="rv", brush_size=1, playing=False)
        self.press("Right", *["Left"] * (self.state("frame") + 1))
        self.settle()
        self.expect(frame=0)

        widths = set()
        for frame, wheel in enumerate(([4] * 7, [5] * 4, [5] * 7, [])):
            first, last = self.wait(lambda: self.find_marks(frame), "marks")
            widths.add(round(last[0] - first[0]))
            self.press("shift+Delete")
            expected[..., frame] = 0
            if frame == 1:
                self.drag(1, first)
                expected[LEFT, ROW, 0, frame] = 1
            else:
                self.drag(1, first, last)
                expected[LEFT:RIGHT + 1, ROW, 0, frame] = 1
            if frame == 2:
                self.xdotool("keydown", "shift")
                self.drag(1, first)
                self.xdotool("keyup", "shift")
                expected[LEFT, ROW, 0, frame] = 0
            self.xdotool("keydown", "ctrl", *(
                word for button in wheel for word in ("click", button)),
                "keyup", "ctrl")
            self.drag(2, (500, 400), (493, 411))
            self.xdotool("mousemove", 640, 10)
            self.press("Right")
        self.assertEqual(len(widths), 4)

        # A cancelled stroke leaves nothing, and undo goes to the last one.
        self.xdotool("mousemove", 400, 300, "mousedown", 1, "mousemove", 500,
                     400, "key", "Escape")
        self.xdotool("mouseup", 1)
        self.press("ctrl+z")
        self.expect(frame=3, tool="brush")
        self.press("ctrl+shift+z", "Right")
        self.expect(frame=0)
        # Even with no chance to save.
        self.process.kill()
        self.process.wait()
        np.testing.assert_array_equal(self.export("marks.h5")[0], expected)

    def test_workflow(self) -> None:
        (self.folder / "list").mkdir()
        for name, size in (("a", "64,64,1,4"), ("b", "64,72,1,4")):
            self.tricine("phantom", "-o", f"list/{name}.h5", "--size", size)
        self.start("list")
        self.expect(show_list=True)
        self.expect_enabled("approve")

        self.press("d", "l", "3", "shift+Delete")
        self.drag(1, (520, 300), (640, 300), (640, 420), (520, 420))
        self.press("m", "ctrl+c", "Left", "ctrl+v", "ctrl+shift+s", "ctrl+r")
        self.settle()
        self.expect_enabled("approve")
        self.press("alt+h", "ctrl+a", "1", "8", "1", "comma", "5", "ctrl+Return")
        self.settle()
        self.expect_enabled("approve")
        self.expect_enabled("undo", False)

        self.press("ctrl+shift+f")
        self.answer("Flag This Study", "Return", text="base <b>unclear")
        self.expect_enabled("reopen")
        self.press("Page_Up", "Page_Down", "Page_Up")
        self.settle()
        self.expect_enabled("undo")
        self.expect_enabled("approve", False)
        self.expect(playing=False)

        # In the search field the keys are text, until Escape.
        self.drag(1, (120, 76))
        self.press("g", "space", "BackSpace", "BackSpace", "Escape", "a")
        self.expect(arrows=True, grid=False, playing=False)

        self.choose("export-dataset")
        title = "Export the Approved Studies to a New Folder"
        self.focus(title)
        self.press("ctrl+a")
        self.answer(title, "Return", text="~/../set")
        self.wait(lambda: list(self.folder.glob("set/**/Info.cfg")), "a set")
        self.teach_the_model()
        self.quit()
        self.assertEqual(len(list(self.folder.glob("set/**/Info.cfg"))), 1)

        first, = self.shelf.glob("a-*.h5")
        labels, values = self.export(str(first))
        self.assertEqual((values["es_frame"], values["height_cm"]), (4, 181.5))
        self.assertEqual(set(np.unique(labels[..., 0])), {0, 3})
        np.testing.assert_array_equal(labels[..., 0], labels[..., 3])
        self.tricine("table", *sorted(self.shelf.glob("*.h5")), "-o", "table.csv")
        self.assertRegex((self.folder / "table.csv").read_text(), r"(?s)approved.*flagged")

    def teach_the_model(self) -> None:
        def adopted() -> bool:
            history = self.shelf.parent / "models" / "adopted.ini"
            return history.exists() and ".h5" in history.read_text()

        self.choose("learn")
        self.focus("Teach the Model")
        self.press("alt+s", "ctrl+a", "2", "alt+l")
        # The key does nothing until there is a model to adopt.
        self.wait(lambda: self.press("alt+a") or adopted(), "it is adopted")
        self.wait(lambda: self.press("alt+b") or not adopted(), "it is given up")
        self.focus("Tricine")


if __name__ == "__main__":
    unittest.main()
