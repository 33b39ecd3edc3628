"""`tricine report` and `tricine table`, on a small phantom that went through the pipeline."""
import csv
import json
import subprocess
import unittest
from typing import Any

import h5py
from harness import CommandTest

NAME, PATIENT_ID = "Test^<b>Zoë</b> & Co", "ID-40213"


class ReportTest(CommandTest):
    study = b""

    def setUp(self) -> None:
        super().setUp()
        if not ReportTest.study:
            self.tricine("phantom", "-o", "scan.h5", "--size", "96,96,5,4")
            with h5py.File(self.folder / "scan.h5", "r+") as scan:
                scan["patient"].attrs.update({"name": NAME, "id": PATIENT_ID})
            self.tricine("run", "scan.h5", "-o", "study.h5", "--device", "cpu")
            ReportTest.study = (self.folder / "study.h5").read_bytes()
        self.copy_study("study.h5")

    def copy_study(self, name: str) -> None:
        (self.folder / name).write_bytes(self.study)

    def measurements(self) -> dict[str, Any]:
        self.tricine("export", "study.h5", "-o", "export")
        return json.loads((self.folder / "export/measurements.json").read_text())

    def report(self, study: str, *options: str) -> str:
        self.tricine("report", study, "-o", "report.pdf", *options)
        return subprocess.check_output(["pdftotext", "-layout", "report.pdf", "-"],
                                       cwd=self.folder, text=True)

    def table(self, *studies: str) -> list[dict[str, str]]:
        self.tricine("table", "-o", "table.csv", "--", *studies)
        with open(self.folder / "table.csv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def test_report_has_the_exported_numbers(self) -> None:
        text, values = self.report("study.h5"), self.measurements()
        self.assertEqual(text.count("\f"), 2)
        for row, key in (("Ejection fraction", "lv_ef_percent"),
                         ("End-diastolic volume", "lv_edv_ml"),
                         ("Peak circumferential strain", "lv_gcs_percent")):
            line = next(line for line in text.splitlines() if line.strip().startswith(row))
            printed = line.split(row)[1].split()[1].replace("−", "-").rstrip("↑↓")
            self.assertAlmostEqual(float(printed), values[key], delta=0.051)
        for words in ("Synthetic phantom", "not a medical device", "Not approved", "Model"):
            self.assertIn(words, text)

    def test_identity_only_when_asked_for(self) -> None:
        self.copy_study("flagged.h5")
        self.tricine("approve", "flagged.h5", "--flag", "Ask Zoë")
        plain, named = self.report("flagged.h5"), self.report("flagged.h5", "--identify")
        for secret in ("Zoë", PATIENT_ID):
            self.assertNotIn(secret, plain + str(self.table("flagged.h5")))
        self.assertIn("flagged this study", plain)
        for shown in ("<b>Zoë</b> & Co", PATIENT_ID, "Ask Zoë"):
            self.assertIn(shown, named)

    def test_approval_is_reported(self) -> None:
        self.copy_study("approved.h5")
        self.tricine("approve", "approved.h5", "--by", "Reader 1")
        self.assertIn("Approved by Reader 1 on ", self.report("approved.h5"))
        self.assertEqual([row["status"] for row in self.table("study.h5", "approved.h5")],
                         ["predicted", "approved"])

    def test_table_has_the_exported_numbers(self) -> None:
        (row,), values = self.table("study.h5"), self.measurements()
        expected = {key: value for key, value in values.items()
                    if key not in ("format_version", "curves", "segments", "warnings")}
        expected |= {f"aha{number}_{key}": value for key, segments in values["segments"].items()
                     for number, value in enumerate(segments, 1)}
        self.assertIsNone(expected["lv_per_ml_s"])
        for key, value in expected.items():
            if value is None:
                self.assertEqual(row[key], "", key)
            else:
                self.assertAlmostEqual(float(row[key]), value, delta=0.001, msg=key)

    def test_names_stay_text_in_a_spreadsheet(self) -> None:
        formulas, plain = ["=1+1.h5", "-2.h5", "@A1.h5", " +3.h5"], 'a,"b"\n心.h5'
        for name in (*formulas, plain):
            self.copy_study(name)
        self.assertEqual([row["study"] for row in self.table(*formulas, plain)],
                         ["'" + name for name in formulas] + [plain])

    def test_bad_input_writes_nothing(self) -> None:
        (self.folder / "cut.h5").write_bytes(self.study[:5000])
        self.tricine("phantom", "-o", "input.h5", "--size", "16,16,1,1")
        for bad in ("missing.h5", "cut.h5", "input.h5"):
            self.assert_refused(bad, "report", bad, "-o", "report.pdf")
            self.assert_refused(bad, "table", "study.h5", bad, "-o", "table.csv")
        self.assert_refused("no/folder.pdf", "report", "study.h5", "-o", "no/folder.pdf")
        self.assert_refused("-o", "report", "study.h5", status=2)

    def test_other_files_are_not_replaced(self) -> None:
        self.copy_study("study.csv")
        (self.folder / "scan.nii").write_text("a scan")
        self.assert_refused("not replaced", "report", "study.h5", "-o", "study.h5")
        self.assert_refused("not replaced", "table", "study.h5", "-o", "study.csv")
        self.assert_refused("not replaced", "table", "study.h5", "-o", "scan.nii")


if __name__ == "__main__":
    unittest.main()
