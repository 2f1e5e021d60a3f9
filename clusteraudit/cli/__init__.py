"""The command line: a thin layer over the Python API. It imports late, so that --help is instant."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from clusteraudit.cli.commands import COMMANDS
from clusteraudit.cli.options import Command
from clusteraudit.cli.output import emit, note
from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.results.gate import Exit
from clusteraudit.runtime.processes import (
    ENDING_SIGNALS,
    keep_freed_memory,
    shortage,
    use_one_thread,
    with_room_for_frames,
)


class _Commands(Command, click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError as error:  # which click would turn into the code of a failed gate
            raise RuntimeError("A pipe other than that of the report was closed.") from error

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clusteraudit")
def cli() -> None:
    """Find out which axioms and properties a clustering algorithm really has.

    \b
    Start with:
      clusteraudit check --algo average-linkage -k 3
      clusteraudit check my-data.csv --algo my_code.py:cluster -k 3
    """


def _complain(message: str, code: Exit) -> Exit:
    for line in f"Error: {message}".split("\n"):
        note(line)
    return code


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit code. Click's own would be 1 for a crash and for Ctrl-C, which a gate reads as "violated"."""
    try:
        return int(cli.main(arguments, "clusteraudit", standalone_mode=False) or Exit.PASSED)
    except click.exceptions.NoArgsIsHelpError as error:
        emit(f"{error.format_message()}\n", sys.stderr)
        return Exit.USAGE
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        return _complain(
            error.format_message() + (f" See `{context.command_path} --help`." if context else ""), Exit.USAGE
        )
    except UsageError as error:
        return _complain(str(error), Exit.USAGE)
    except (click.Abort, KeyboardInterrupt):
        note("Interrupted.")
        return Exit.INTERRUPTED
    except Exception as error:
        import traceback

        from clusteraudit.subjects.subject import SubjectFailure

        if isinstance(error, SubjectFailure):
            return _complain(f"The subject gave no labels: {error}", Exit.UNAUDITABLE)
        if message := shortage(error):
            return _complain(message, Exit.USAGE)
        emit(traceback.format_exc(), sys.stderr)
        return _complain("clusteraudit itself failed. Please report the lines above.", Exit.CRASHED)


@with_room_for_frames
def main() -> NoReturn:
    use_one_thread()
    keep_freed_memory()
    ended_by: list[int] = []

    def unwind(number: int, _: object) -> None:
        """As Ctrl-C does, so that workers and temporary files go. A second signal must not cut that short."""
        ended_by.append(number)
        if len(ended_by) == 1:
            raise KeyboardInterrupt

    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, unwind)
    # A job started in the background inherits "ignore", and could then not be interrupted cleanly.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    while (
        descriptor := os.open(os.devnull, os.O_RDWR)
    ) <= 2:  # or a file would take a closed stream's number
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # importing makes many objects and no garbage
    code = run()
    gc.freeze()  # nor need they be searched for any on the way out
    emit("", sys.stdout)  # what a failed write has left in its buffer
    sys.exit(128 + ended_by[0] if ended_by else code)
