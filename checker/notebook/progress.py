"""What `check()` gives back: how all the parts stand."""

from collections.abc import Iterator
from typing import Self

from checker.judging.verdict import Status, Verdict
from checker.notebook.display import show
from checker.notebook.result import Checked
from checker.reports import self_check


class Progress:
    """It is true if every part passed. `progress["cavity"]` is that part's result."""

    def __init__(self, results: list[Checked], titles: dict[str, str]) -> None:
        self._results = {result.verdict.part: result for result in results}
        self._titles = titles

    @property
    def verdicts(self) -> list[Verdict]:
        return [result.verdict for result in self]

    def __getitem__(self, part: str) -> Checked:
        return self._results[part]

    def __iter__(self) -> Iterator[Checked]:
        return iter(self._results.values())

    def __bool__(self) -> bool:
        return bool(self._results) and self_check.is_all_well(self.verdicts)

    def __repr__(self) -> str:
        return f"<{self_check.tally(self.verdicts)}>"

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""

    def show(self) -> Self:
        if not self._results:
            print("No part is defined yet. Run the cells that define your functions first.")
            return self
        rows = [(verdict, _remark(verdict)) for verdict in self.verdicts]
        tally = self_check.tally(self.verdicts)
        if failing := next((v for v in self.verdicts if v.case is not None), None):
            tally += f" For details, run check({failing.part})."
        lines = [f"{self_check.heading(v)}{'. ' * bool(remark)}{remark}" for v, remark in rows]
        text = "\n".join([*lines, tally])
        show(text, "progress.html", rows=rows, tally=tally, titles=self._titles)
        return self


def _remark(verdict: Verdict) -> str:
    if verdict.status is Status.ERROR and verdict.differences and not verdict.finding:
        return f"{verdict.differences[0].problem}."
    return verdict.finding or verdict.summary
