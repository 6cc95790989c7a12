"""What a retraining did, and how well it worked."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..corpora.examples import Example


@dataclass(frozen=True)
class Report:
    """`examples` counts the user's examples by roleset. `before` and `after` are accuracies on them, from 0 to 1.

    `after` is cross-validated. `wrong` has the examples that the finished model misses, with its answers.
    """

    frameset: str
    examples: dict[str, int]
    before: float | None
    after: float | None
    wrong: list[tuple[Example, str]]
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"Retrained {self.frameset}. Examples a sense:"
        yield from (f"  {roleset or '-':24}{count:4}" for roleset, count in self.examples.items())
        if self.before is not None and self.after is not None:
            yield f"Accuracy on the examples: {self.before:.0%} before, {self.after:.0%} after (cross-validated)."
            yield f"Still wrong: {len(self.wrong)}"
        for example, answer in self.wrong:
            place = f"{example.path.name}, line {example.line}" if example.line else example.path.name
            yield f"  {place}: {example.marked!r} is {example.roleset or '-'}, not {answer or '-'}"
        yield from self.notes
