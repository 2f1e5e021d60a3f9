"""What the shell offers for an option's value."""

from collections.abc import Callable
from pkgutil import resolve_name

import click
from click.shell_completion import CompletionItem

from clusteraudit.settings import Setting

_NAMES = {
    "ALGO": ("builtin.algorithms:BY_NAME", "core.short_names:SHORT_NAMES", "core.short_names:GRAPH_NAMES"),
    "LAW": ("laws:ALGORITHM_LAWS",),
    "AXIOM": ("laws.measures:AXIOMS", "laws:RANKINGS"),
    "MEASURE": ("builtin.measures:FORMULAS",),
    "OBJECTIVE": ("builtin.objectives.named:OBJECTIVES",),
    "PRESET": ("studies.taxonomy.presets:PRESETS",),
}
"""By metavar, where the names stand. They are imported only when they are asked for."""


def names(metavar: str) -> list[str]:
    homes = (resolve_name(f"clusteraudit.{home}") for home in _NAMES.get(metavar, ()))
    return [getattr(each, "name", each) for home in homes for each in home]


def completer(setting: Setting) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """It goes on after a comma. Where a path may stand, what starts no name is taken for one."""

    def complete(context: click.Context, _: click.Parameter, start: str) -> list[CompletionItem]:
        metavar, (done, comma, last) = setting.metavar.partition("=")[0], start.rpartition(",")
        offered = setting.choices or names(
            "AXIOM" if (metavar, context.info_name) == ("LAW", "measure") else metavar
        )
        found = [CompletionItem(done + comma + name) for name in offered if name.startswith(last)]
        if not found and (setting.is_path or metavar in ("ALGO", "MEASURE")):
            return [CompletionItem(start, type="file")]
        return found

    return complete
