"""Where results go: standard output or files. Notes go to standard error."""

import logging
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TextIO

import click

from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import count, plain
from clusteraudit.report.formats import FORMATS, Screen, asides, formats_of, render
from clusteraudit.runtime.files import OUTPUTS, check_writable, is_shared, write_whole
from clusteraudit.settings import Setting, Text

if TYPE_CHECKING:
    from clusteraudit.api.findings import Reported

_SEARCH = ("check", "batch", "measure", "taxonomy", "recommend")


def output_settings(command: str) -> list[Setting]:
    """The options of the command line alone. In Python, the result has a method for each."""
    every, forms = (command,), formats_of(command)
    also = "Also write a report here, as its ending or FORMAT=FILE says."
    details = "Tell every counterexample and note, not only those that matter most."
    settings = [
        Setting(
            "format", str, None, every, "", "[default: table, or as --output's ending says]", choices=forms
        ),
        Setting("output", Text, None, every, "FILE", "Write the report here."),
        Setting("report", tuple[Text, ...], (), every, "FILE", also),
        Setting("details", bool, False, ("check", "batch", "measure", "taxonomy"), "", details),
        Setting("counterexamples", bool, False, ("taxonomy",), "", "The same as --details."),
        Setting("witnesses", Text, None, _SEARCH, "FOLDER", "Save each witness as a file here."),
    ]
    return [each for each in settings if command in each.commands]


def emit(text: str, stream: TextIO | None) -> OSError | None:
    """What went wrong, if anything. The stream then leads nowhere, or Python would fail again at exit."""
    try:
        if stream:
            click.echo(text, stream, nl=False, color=True)
    except OSError as error:
        assert stream
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def note(message: str) -> None:
    """A note that nobody can read must not change the exit code."""
    emit(f"{plain(message)}\n", sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@dataclass(frozen=True)
class _Output:
    form: str
    path: Path | None

    def write(self, reported: "Reported[Any]", details: bool) -> None:
        from clusteraudit.results.codec import Place

        if self.path:
            place = Place() if is_shared(self.path) else Place(self.path.parent / Place.arrays)
            write_whole(self.path, render(self.form, reported.found, Screen(), place, details=details))
            note(f"Wrote {self.path}.")
            return
        screen = Screen()
        if sys.stdout.isatty():
            colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
            screen = Screen(min(110, shutil.get_terminal_size().columns), colour)
        error = emit(render(self.form, reported.found, screen, details=details), sys.stdout)
        # A reader such as `head` may have had enough, and the exit code still counts.
        if error and not isinstance(error, BrokenPipeError):
            raise UsageError(f"Cannot write the report: {error.strerror}. Send it elsewhere.")


def _implied(file: str) -> str | None:
    return next((name for name, form in FORMATS.items() if Path(file).suffix.lower() in form.endings), None)


def _output(command: str, form: str | None, file: str | None) -> _Output:
    if file in (None, "-"):
        if sys.stdout is None:
            raise UsageError("Standard output is closed. Name a file with --output.")
        return _Output(form or "table", None)
    assert file
    check_writable(Path(file))
    if (form := form or _implied(file) or "table") not in (offered := formats_of(command)):
        raise UsageError(
            f"`{command}` writes no {form}, which {file} is to hold. It has: {', '.join(offered)}."
        )
    return _Output(form, Path(file))


def _further(command: str, report: str) -> _Output:
    form, equals, file = report.partition("=")
    named = form.casefold() if equals and form.casefold() in FORMATS else None
    if (file := file if named else report) in ("", "-"):
        raise UsageError(f"--report {report} names no file. For standard output, use --format.")
    if not named and not _implied(file):
        offered = ", ".join(formats_of(command))
        raise UsageError(
            f"The ending of --report {report} names no format. Write FORMAT=FILE, with: {offered}."
        )
    return _output(command, named, file)


class Delivery:
    """Made before the work, which a bad path would waste. Within its block, no input may be an output."""

    def __init__(self, command: str, **given: Any) -> None:
        further = [_further(command, report) for report in given["report"] or ()]
        self._outputs = [*further, _output(command, given["format"], given["output"])]
        self._details = bool(given.get("details") or given.get("counterexamples"))
        self._witnesses, self._notes = given.get("witnesses"), _Notes()
        if self._witnesses:
            check_writable(Path(self._witnesses, "witness.json"))
        paths = [out.path.resolve() for out in self._outputs if out.path and not is_shared(out.path)]
        if given.get("script") and Path(given["script"]).resolve() in paths:
            raise UsageError(
                f"The report would overwrite the script {given['script']}. Give each its own file."
            )
        if twice := next((path for path in paths if paths.count(path) > 1), None):
            raise UsageError(f"Two reports would be written to {twice}. Give each its own file.")

    def __enter__(self) -> Self:
        self._token = OUTPUTS.set(tuple(out.path for out in self._outputs if out.path and out.path.is_file()))
        logging.getLogger("clusteraudit").setLevel(logging.INFO)
        logging.getLogger("clusteraudit").addHandler(self._notes)
        return self

    def __exit__(self, *_: object) -> None:
        OUTPUTS.reset(self._token)
        logging.getLogger("clusteraudit").removeHandler(self._notes)

    def deliver(self, reported: "Reported[Any]") -> int:
        """The main report comes last, so that a log ends with what failed."""
        if self._witnesses:
            saved = reported.save_witnesses(self._witnesses)
            note(f"Saved {count(len(saved), 'witness')} in {self._witnesses}.")
        for out in self._outputs:
            out.write(reported, self._details)
        for line in asides(out.form, reported.found, on_screen=out.path is None):
            note(line)
        return reported.exit_code
