"""What standard error shows while a command runs: its progress, and verdicts as they come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from clusteraudit.cli.output import note
from clusteraudit.core.wording import plain

if TYPE_CHECKING:
    from rich.live import Live

    from clusteraudit.results.result import Result

_SECONDS_BEFORE_VERDICTS, _SECONDS_BETWEEN_COUNTS = 2, 10


class Status:
    """In a log, which a short run leaves empty."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.verdicts: dict[tuple[str, str], str] = {}
        self._started = self._counted = time.monotonic()
        self._untold: list[str] = []

    def result(self, result: "Result") -> None:
        from clusteraudit.report import phrases

        where = phrases.SCOPE_TITLES[result.scope].lower()
        line = f"{phrases.MARKS[result.verdict]} {result.law}, {where}: {phrases.summary(result)}"
        self.verdicts[result.law, result.scope] = plain(line)
        self._untold.append(line)

    def progress(self, done: int, total: int) -> None:
        now = time.monotonic()
        while self._untold and now - self._started > _SECONDS_BEFORE_VERDICTS:
            note(f"So far: {self._untold.pop(0)}")
        if not self.verdicts and now - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._counted = now
            note(f"{self.what}: {done} of {total} done")


class _OnTerminal(Status):
    """The report takes its place."""

    def __init__(self, what: str, live: "Live") -> None:
        super().__init__(what)
        self._live = live

    def progress(self, done: int, total: int) -> None:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        bar = Table.grid(padding=(0, 1))
        bar.add_row(self.what, ProgressBar(total, done, width=40), f"{done}/{total}")
        # Where the screen is too short for them all, those that held give way.
        lines = sorted(self.verdicts.values(), key=lambda line: line.startswith("✓"))
        shown = (Text(line, no_wrap=True) for line in lines[: max(0, self._live.console.height - 2)])
        self._live.update(Group(*shown, bar), refresh=True)


@contextmanager
def status(what: str) -> Iterator[Status]:
    if not (what and sys.stderr and sys.stderr.isatty()):
        yield Status(what)
        return
    from rich.console import Console
    from rich.live import Live

    # No thread refreshes it: a process with threads cannot fork its workers.
    console = Console(stderr=True)
    with Live(
        what,
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as live:
        yield _OnTerminal(what, live)
