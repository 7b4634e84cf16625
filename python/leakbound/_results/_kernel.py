"""A mechanism's kernel, as Python values."""

import json
from dataclasses import dataclass

_DENOMINATOR = 2**52


@dataclass(frozen=True, slots=True)
class KernelRow:
    """The outputs that one input can become."""

    input: tuple[str, ...]
    """A cell for each of `Mechanism.reads`."""
    outputs: tuple[int, ...]
    """Positions in `Mechanism.outputs`."""
    weights: tuple[int, ...]
    """What is certified and sampled from: positive integers that sum to 2**52."""

    @property
    def probabilities(self) -> tuple[float, ...]:
        """The chance of each of `outputs`, exactly."""
        return tuple(weight / _DENOMINATOR for weight in self.weights)


class Kernel:
    """What a mechanism reads and releases, from the text of a file that the core wrote."""

    def __init__(self, text: str) -> None:
        file = json.loads(text)
        self.reads: tuple[str, ...] = tuple(file["reads"])
        self.columns: tuple[str, ...] = tuple(file["columns"])
        self.outputs: tuple[tuple[str, ...], ...] = tuple(map(tuple, file["outputs"]))
        self.rows = tuple(
            KernelRow(tuple(row["input"]), tuple(row["outputs"]), tuple(row["weights"]))
            for row in file["kernel"]
        )
