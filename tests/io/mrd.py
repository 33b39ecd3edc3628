"""Writes MRD files with h5py."""
from pathlib import Path
from typing import Any

import h5py
import numpy as np

COUNTERS = ("kspace_encode_step_1", "kspace_encode_step_2", "average", "slice", "contrast", "phase",
            "repetition", "set", "segment")
HEADER = np.dtype([
    ("version", "u2"), ("flags", "u8"), ("acquisition_time_stamp", "u4"),
    ("physiology_time_stamp", "u4", 3),
    *((name, "u2") for name in ("number_of_samples", "active_channels", "discard_pre",
                                "discard_post", "center_sample", "encoding_space_ref")),
    *((name, "f4", 3) for name in ("position", "read_dir", "phase_dir", "slice_dir")),
    ("idx", [(name, "u2") for name in COUNTERS])])
FLOATS = h5py.vlen_dtype(np.float32)
RECORD = np.dtype([("head", HEADER), ("traj", FLOATS), ("data", FLOATS)])


def flag(number: int) -> int:
    return 1 << number - 1


def readout(samples: np.ndarray, ky: int = 0, **fields: Any) -> np.ndarray:
    """`samples` is (coil, kx); `fields` are of the header or its counters."""
    record = np.zeros(1, RECORD)
    coils, count = samples.shape
    defaults = {"active_channels": coils, "number_of_samples": count, "center_sample": count // 2,
                "kspace_encode_step_1": ky}
    for name, value in (defaults | fields).items():
        (record["head"]["idx"] if name in COUNTERS else record["head"])[name] = value
    record["traj"][0] = np.zeros(0, np.float32)
    record["data"][0] = np.ascontiguousarray(samples, np.complex64).view(np.float32).ravel()
    return record


def readouts(kspace: np.ndarray, time: str = "phase", **fields: Any) -> list[np.ndarray]:
    """One for each line of (slice, frame, coil, ky, kx) that is not zero."""
    return [readout(kspace[z, t, :, ky], ky, **{"slice": z, time: t, **fields})
            for z, t, ky in np.argwhere(kspace.any((2, 4)))]


def header(matrix: tuple[int, int], recon: tuple[int, int] | None = None,
           centre: int | None = None, field_mm: tuple[float, float] | None = None,
           in_encoding: str = "", at_top: str = "") -> str:
    """With pixels of 2 x 1.5 mm, unless `field_mm` gives the encoded space another size."""
    def space(name: str, size: tuple[int, int], mm: tuple[float, float] | None) -> str:
        x_mm, y_mm = mm or (2 * size[0], 1.5 * size[1])
        return (f"<{name}><matrixSize><x>{size[0]}</x><y>{size[1]}</y><z>1</z></matrixSize>"
                f"<fieldOfView_mm><x>{x_mm}</x><y>{y_mm}</y><z>6</z></fieldOfView_mm></{name}>")

    limits = "" if centre is None else (
        f"<kspace_encoding_step_1><center>{centre}</center></kspace_encoding_step_1>")
    return (f'<?xml version="1.0"?><ismrmrdHeader xmlns="http://www.ismrm.org/ISMRMRD">{at_top}'
            f"<encoding>{space('encodedSpace', matrix, field_mm)}"
            f"{space('reconSpace', recon or matrix, None)}<encodingLimits>{limits}</encodingLimits>"
            f"<trajectory>cartesian</trajectory>{in_encoding}</encoding></ismrmrdHeader>")


def write(path: Path, xml: str, records: list[np.ndarray], group: str = "dataset",
          mode: str = "w") -> Path:
    with h5py.File(path, mode) as file:
        file.create_dataset(f"{group}/xml", data=[xml.encode()], dtype=h5py.string_dtype("ascii"))
        file.create_dataset(f"{group}/data", (len(records),), RECORD, maxshape=(None,),
                            data=np.concatenate(records))
    return path
