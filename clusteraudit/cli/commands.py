"""The commands. Each is a few lines over its Python function, with options from `settings.py`."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import click

import clusteraudit
from clusteraudit.cli.completion import completer, names
from clusteraudit.cli.options import Command, option
from clusteraudit.cli.output import Delivery, output_settings
from clusteraudit.cli.status import status
from clusteraudit.core.errors import Interrupted, UsageError
from clusteraudit.core.short_names import GRAPH_NAMES, SHORT_NAMES, names_r
from clusteraudit.settings import SETTINGS, settings_of

COMMANDS: list[click.Command] = []
_ONE_AUDIT = ("check", "measure")


def _head_start(algorithm: str | None) -> AbstractContextManager[None]:
    """Only Python code gets one. A built-in needs no process, and R's is of another sort."""
    name = (algorithm or "").casefold()
    if not (name in SHORT_NAMES or name in GRAPH_NAMES or (":" in name and not names_r(name))):
        return nullcontext()
    from clusteraudit.runtime.child import head_start

    return head_start()


def _command(*arguments: click.Argument, busy: str = "") -> Callable[[Callable[..., Any]], None]:
    """`busy` is the word beside the progress bar, for a command that has one."""

    def register(function: Callable[..., Any]) -> None:
        name = function.__name__.rstrip("_")
        outputs = output_settings(name)

        def run(**given: Any) -> int:
            wanted = {each.name: given.pop(each.name) for each in outputs}
            with (
                _head_start(given.get("algorithm")),
                Delivery(name, script=given.get("script"), **wanted) as delivery,
            ):
                try:
                    with status(busy) as shown:
                        given |= {"progress": shown.progress} if busy else {}
                        given |= {"on_result": shown.result} if name in _ONE_AUDIT else {}
                        found = function(**given)
                except clusteraudit.Unauditable as error:
                    found = error.findings
                except Interrupted as stop:
                    if isinstance(stop.found, clusteraudit.Reported):
                        delivery.deliver(stop.found)
                    raise
                return delivery.deliver(found)

        settings = [*(each for each in settings_of(name).values() if each.name != "data"), *outputs]
        params = [*arguments, *map(option, settings)]
        COMMANDS.append(Command(name, params=params, callback=run, help=function.__doc__))

    return register


def _is_law(word: str) -> bool:
    from clusteraudit.laws import find_laws

    try:
        return not os.path.exists(word) and bool(find_laws([word]))
    except UsageError:
        return False


def _not_misplaced(context: click.Context, _: click.Parameter, word: str | None) -> str | None:
    """A second value after --law or --algo lands where DATA goes."""
    if word and not os.path.exists(word) and not context.resilient_parsing:
        if _is_law(word):
            raise UsageError(
                f"{word} is a law, and stands where the data file goes. Repeat --law or --require."
            )
        if word in names("ALGO"):
            raise UsageError(
                f"{word} is an algorithm, and stands where the data file goes. Put --algo before it."
            )
    return word


_DATA = click.Argument(["data"], required=False, type=click.Path(), callback=_not_misplaced)
_complete_law = completer(SETTINGS["laws"])


@_command(_DATA, busy="Searching")
def check(**given: Any) -> object:
    """Audit one algorithm, in general and on DATA."""
    return clusteraudit.check(**given)


@_command(click.Argument(["config"], type=click.Path()), busy="Auditing")
def batch(**given: Any) -> object:
    """Run the audits of a YAML file, and gate on them."""
    return clusteraudit.run_batch(**given)


@_command(click.Argument(["witness"], nargs=-1, required=True, type=click.Path()))
def replay(witness: tuple[str, ...], **given: Any) -> object:
    """Try each saved WITNESS, or a folder of them, again: exit 1 while any still stands.

    It runs the code or the program that the witness names, unless --algo or --command names another.
    """
    return clusteraudit.replay(witness, **given)


@_command(click.Argument(["data"], type=click.Path()))
def cluster(**given: Any) -> object:
    """Print just the labels of DATA: a line per object, after its name if it has one."""
    return clusteraudit.cluster(**given)


@_command(_DATA, click.Argument(["more"], nargs=-1, metavar="--algo ALGO..."), busy="Resampling")
def stability(algorithms: tuple[str, ...] | None, more: tuple[str, ...], **given: Any) -> object:
    """Find out which clusters of DATA can be trusted, and which algorithm, k or parameter is best.

    --param and --sweep go to every subject that takes the parameter, and as ALGO:NAME=... to one.
    """
    return clusteraudit.stability((*(algorithms or ()), *more), **given)


@_command(_DATA, busy="Auditing")
def taxonomy(**given: Any) -> object:
    """Make a table of algorithms by laws: of all built-ins, unless you name others.

    --param NAME=VALUE goes to every subject that takes it, and --param ALGO:NAME=VALUE to one.
    So does --sweep, which gives a row for each value.
    """
    return clusteraudit.taxonomy(**given)


@_command(
    click.Argument(["data"], required=False, type=click.Path()),
    click.Argument(["more"], nargs=-1, metavar="--require LAW...", shell_complete=_complete_law),
    busy="Auditing",
)
def recommend(
    data: str | None, more: tuple[str, ...], require: tuple[str, ...] | None, **given: Any
) -> object:
    """Rank algorithms by the stable and distinct clusters they find in DATA, or find those with some laws.

    Give DATA, --require or both. The candidates are built-ins, unless you name others.
    """
    if data and _is_law(data):  # one --require may be followed by several laws
        more, data = (data, *more), None
    return clusteraudit.recommend(data=data, require=(*(require or ()), *more), **given)


@_command(_DATA, busy="Searching")
def measure(**given: Any) -> object:
    """Audit a clustering quality measure, in general and on a clustering of DATA.

    --param, --takes and --max-objects are for the measure, which is the subject here.
    --param ALGO:NAME=VALUE is for the algorithm that labels DATA, at -k or 3.
    """
    return clusteraudit.measure(**given)


@_command(_DATA, click.Argument(["more"], nargs=-1, metavar="--algo ALGO..."), busy="Splitting")
def overfit(algorithms: tuple[str, ...] | None, more: tuple[str, ...], **given: Any) -> object:
    """Find out whether the clustering of a sample holds for the rest of DATA.

    --param NAME=VALUE goes to every subject that takes it, and --param ALGO:NAME=VALUE to one.
    """
    return clusteraudit.overfit((*(algorithms or ()), *more), **given)


@_command()
def list_() -> object:
    """List the laws, the algorithms and the quality measures."""
    return clusteraudit.catalogue()


@_command(click.Argument(["law"], shell_complete=_complete_law))
def explain(law: str) -> object:
    """Say what a LAW means and when it matters, with an example.

    For the laws that make single linkage unique, it also runs the algorithms that show each to be needed.
    """
    return clusteraudit.explain(law)
