"""Runs a model file's list of operations in PyTorch, on the tensors that bench-cascade wrote.

    pytorch_peer.py FOLDER bf16|fp32 [compile]

Prints, for each job, its name, its best time in seconds, and the largest relative difference from
Tricine's outputs or gradients. Tensors are [t, y, x, c], which PyTorch calls channels last.
"""
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

Entry = dict[str, Any]
Tensors = dict[str, Tensor]
HALF = torch.bfloat16 if sys.argv[2] == "bf16" else torch.float32
PLAIN, TO_DEPTH, TO_SPACE = range(3)


def dtype(op: Entry) -> torch.dtype:
    return HALF if op.get("precision") else torch.float32


def planar(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    return function(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def conv(op: Entry, x: Tensor, kernel: Tensor, bias: Tensor, addend: Tensor | None) -> Tensor:
    weight = kernel.permute(3, 2, 0, 1).to(HALF, memory_format=torch.channels_last)
    out = planar(lambda image: F.conv2d(image, weight, bias.flatten().to(HALF), padding="same"), x)
    out = out.to(dtype(op)) if addend is None else out.add_(addend)
    return out.relu_() if op.get("relu") else out


def source(term: Entry, x: Tensor) -> Tensor:
    first, dy, dx = term.get("from", 0), term.get("dy", 0), term.get("dx", 0)
    x = x[..., first:first + term["channels"] * (4 if term.get("layout") == TO_SPACE else 1)]
    x = x.roll(-term["dt"], 0) if "dt" in term else x
    return F.pad(x, (0, 0, -dx, dx, -dy, dy)) if dy or dx else x


def rearrange(x: Tensor, layout: int) -> Tensor:
    t, y, w, c = x.shape
    if layout == TO_SPACE:
        return x.reshape(t, y, w, 2, 2, c // 4).transpose(2, 3).reshape(t, 2 * y, 2 * w, c // 4)
    if layout == TO_DEPTH:
        x = F.pad(x, (0, 0, 0, w % 2, 0, y % 2)) if y % 2 or w % 2 else x
        return x.unflatten(2, (-1, 2)).unflatten(1, (-1, 2)).transpose(2, 3).flatten(3)
    return x


def mix(op: Entry, *inputs: Tensor) -> Tensor:
    """As one would write it by hand: sums first, then one rearrangement each, then one cat."""
    sums: dict[tuple[int, int, int], Tensor] = {}
    for term, x in zip(op["terms"], inputs):
        key = term.get("to", 0), term["channels"], term.get("layout", PLAIN)
        x, scale = source(term, x), term.get("scale", 0)
        sums[key] = sums[key].add(x, alpha=scale) if key in sums else x if scale == 1 else x * scale
    parts = [(key[0], rearrange(x.to(dtype(op)), key[2])) for key, x in sums.items()]
    frames = max(part.shape[0] for _, part in parts)
    rows, columns = parts[0][1].shape[1:3]
    placed: list[Tensor] = []
    end = 0
    for start, part in sorted(parts, key=lambda pair: (pair[0], -pair[1].shape[3])):
        part = part[:, :rows, :columns].expand(frames, -1, -1, -1)
        if start < end:
            before = start - end + placed[-1].shape[3]
            after = end - start - part.shape[3]
            placed[-1] = placed[-1] + (F.pad(part, (before, after)) if before or after else part)
        else:
            placed.append(F.pad(part, (start - end, 0)) if start > end else part)
            end = start + part.shape[3]
    out = torch.cat(placed, 3) if len(placed) > 1 else placed[0]
    return out.detach() if op.get("constant") else out


def map_(op: Entry, a: Tensor, b: Tensor) -> Tensor:
    scale, offset, function = op.get("scale", 0), op.get("offset", 0), op.get("function", 0)
    u = a if scale == 1 else a * scale
    u = u + offset if offset else u
    if function < 4:
        return [torch.positive, torch.sqrt, torch.log, torch.tanh][function](u)
    return [torch.add, torch.mul, torch.div][function - 4](u, b)


def reduce(op: Entry, x: Tensor) -> Tensor:
    axes = {1: (0,), 2: (1, 2), 4: (3,)}[op["axis"]]
    return (x.mean if op.get("mean") else x.sum)(axes, keepdim=True)


def gate(op: Entry, gates: Tensor, values: Tensor) -> Tensor:
    return (gates.tanh() * values).unflatten(3, (-1, op["size"])).sum(3).float()


def scan(op: Entry, x: Tensor) -> Tensor:
    def turn(v: Tensor) -> Tensor:
        forwards, backwards = v.chunk(2, 3)
        return torch.cat([forwards, backwards.flip(0)], 3)

    g, c = (turn(part.float()) for part in x.chunk(2, 3))
    update = 0.525 + 0.475 * g.tanh()
    states, state = [], torch.zeros_like(c[0])
    for z, candidate in zip(update.unbind(), c.tanh().unbind()):
        state = torch.lerp(state, candidate, z)
        states.append(state)
    kept = (1 - update).cumprod(0)
    return turn(torch.stack(states) + kept * state / (1 - kept[-1])).to(HALF)


def warp(op: Entry, image: Tensor, field: Tensor) -> Tensor:
    frames = max(len(image), len(field))
    pixels = torch.meshgrid(torch.arange(field.shape[2]), torch.arange(field.shape[1]),
                            indexing="xy")
    scale = 2 / (torch.tensor([image.shape[2], image.shape[1]]) - 1)
    grid = torch.addcmul(torch.stack(pixels, 2) * scale - 1, field, scale)
    grid = grid.expand(frames, -1, -1, -1)
    return planar(lambda x: F.grid_sample(x, grid, padding_mode="border", align_corners=True),
                  image.expand(frames, -1, -1, -1))


def resize(op: Entry, x: Tensor) -> Tensor:
    if not op.get("transposed"):
        return planar(lambda v: F.interpolate(v, scale_factor=op["size"], mode="bilinear"),
                      x * op["scale"])
    taps = torch.tensor([0.25, 0.75, 0.75, 0.25])  # the model only ever halves
    kernel = op["scale"] * taps.outer(taps)[None, None]
    return planar(lambda v: F.conv2d(F.pad(v, (1, 1, 1, 1), "replicate"),
                                     kernel.expand(x.shape[3], -1, -1, -1), stride=2,
                                     groups=x.shape[3]), x)


def residual(op: Entry, index: Tensor, maps: Tensor, lines: Tensor, x: Tensor | None) -> Tensor:
    """The centring of the transforms is folded into the maps and the lines."""
    number = index[:, :, 0, 0].long()
    frames, rows = number.shape
    sign = (-1.0) ** torch.arange(rows)[:, None]
    coils = (torch.view_as_complex(maps) * sign)[:, None]
    misfit = (torch.view_as_complex(lines)[:, number - 1] * (sign * (-1) ** (rows // 2)))
    if x is not None:
        misfit = misfit - torch.fft.fft(coils * torch.view_as_complex(x.contiguous()), dim=2,
                                        norm="ortho")
    mask = (number > 0).float()
    if op.get("share"):
        distance = (torch.arange(frames)[:, None] - torch.arange(frames)).abs()
        near = torch.minimum(distance, frames - distance).clamp(min=1) ** -op.get("falloff", 0.0)
        weights = near * mask.T[:, None]
        weights = op["share"] * weights / weights.sum(2, keepdim=True).clamp(min=1e-20)
        weights = torch.where(mask.T[:, :, None] > 0, torch.eye(frames), weights)
        shared = torch.einsum("kts,cskxr->ctkxr", weights, torch.view_as_real(misfit))
        misfit = torch.view_as_complex(shared.contiguous())
    else:
        misfit = misfit * mask[:, :, None]
    images = coils.conj() * torch.fft.ifft(misfit, dim=2, norm="ortho")
    return torch.view_as_real(images.sum(0) if len(images) > 1 else images[0])


OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "conv": conv, "mix": mix, "map": map_, "reduce": reduce, "gate": gate, "scan": scan,
    "warp": warp, "resize": resize, "residual": residual, "softmax": lambda op, x: x.softmax(3)}


def network(listing: list[Entry], wanted: list[str]) -> Callable[[Tensors], list[Tensor]]:
    """The function from named leaves to `wanted`. It frees each tensor after its last reader."""
    ids = {name: n for n, op in enumerate(listing) for name in op.get("names", [])}
    last = {ids[name]: len(listing) for name in wanted}
    for n in reversed(range(len(listing))):
        for read in listing[n]["inputs"] if n in last else []:
            last.setdefault(read, n)
    steps = [(n, op, [read for read in set(op["inputs"]) if read >= 0 and last[read] == n])
             for n, op in enumerate(listing) if n in last]

    def run(leaves: Tensors) -> list[Tensor]:
        values: dict[int, Tensor] = {}
        for n, op, spent in steps:
            inputs = [values.get(read) for read in op["inputs"]]
            values[n] = OPERATIONS[op["op"]](op, *inputs) if inputs else leaves[op["names"][0]]
            for read in spent:
                del values[read]
        return [values[ids[name]] for name in wanted]

    return torch.compile(run) if "compile" in sys.argv else run


def read_model(path: Path) -> tuple[list[Entry], Tensors, int]:
    with h5py.File(path) as file:
        listing = json.loads(file["operations"][()])
        flat = (file["weights"][()].view("<u2").astype(np.uint32) << 16).view(np.float32)
        shapes, iterations = file["shapes"][()], int(file.attrs["iterations"])
    names = [op["names"][0] for op in listing if op["op"] == "weight"]
    pieces = np.split(flat, np.cumsum(shapes.prod(1))[:-1])
    return listing, {name: torch.tensor(piece.reshape(shape))
                     for name, piece, shape in zip(names, pieces, shapes)}, iterations


def report(job: str, work: Callable[[], list[Tensor]], ours: Tensors) -> None:
    times = []
    for _ in range(4):
        start = time.perf_counter()
        theirs = work()
        times.append(time.perf_counter() - start)
    # A motion's last biases go out again with the mean over frames: their gradient is rounding.
    difference = max(float((a - b).norm() / a.norm().clamp(min=1e-6))
                     for a, b in zip(ours.values(), theirs))
    print(job, f"{min(times):.4f}", f"{difference:.2g}")


def main() -> None:
    folder = Path(sys.argv[1])
    listing, weights, iterations = read_model(folder / "model.h5")
    with h5py.File(folder / "tensors.h5") as file:
        inputs, ours, strip, gradients = (
            {name: torch.tensor(values[()]) for name, values in file[job][kind].items()}
            for job in ("inference", "training") for kind in ("inputs", "outputs"))
    infer, reconstruct = network(listing, list(ours)), network(listing, [f"images.{iterations}"])
    with torch.no_grad():
        report("inference", lambda: infer(weights | inputs), ours)
    if "compile" not in sys.argv:
        sources = [weights[name].requires_grad_() for name in gradients]
        report("training", lambda: list(torch.autograd.grad(
            reconstruct(weights | strip)[0].square().mean(), sources)), gradients)


if __name__ == "__main__":
    main()
