"""Click's options, made from the settings."""

from functools import partial
from typing import Any

import click
from msgspec import inspect as shapes

from clusteraudit.cli.completion import completer
from clusteraudit.core.errors import UsageError
from clusteraudit.core.values import param_value
from clusteraudit.settings import Setting

_ALSO_SPELLED = {"--jobs": ["-j"], "--output": ["-o"]}


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:  # the reader of --help has had enough. Click would exit with 1
            ctx.exit()


def _pairs(setting: Setting, given: tuple[str, ...]) -> dict[str, Any]:
    pairs: dict[str, Any] = {}
    for each in given:
        name, equals, text = (part.strip() for part in each.partition("="))
        if not name or not equals:
            raise UsageError(f"Write {setting.option} {setting.metavar}, not {each!r}.")
        value = param_value(text) if setting.metavar == "NAME=VALUE" else text
        if repr(pairs.setdefault(name, value)) != repr(value):
            raise UsageError(f"{setting.option} {name} is given twice. Keep one.")
    return pairs


def _value(setting: Setting, context: click.Context, _: click.Parameter, given: tuple[Any, ...]) -> Any:
    """Click collects every occurrence of an option, so that none is passed over."""
    if not given or context.resilient_parsing:
        return None
    if isinstance(setting.shape, shapes.DictType):
        return setting.checked(_pairs(setting, given), setting.option)
    several = isinstance(setting.shape, shapes.VarTupleType)
    if isinstance(setting.item, shapes.IntType | shapes.FloatType):
        given = tuple(
            param_value(word) for each in given for word in (each.split(",") if several else [each])
        )
    if several:
        return setting.checked(given, setting.option)
    first, *others = dict.fromkeys(setting.checked(each, setting.option) for each in given)
    if others:
        raise UsageError(f"{setting.option} takes one value, and got {first!r} and {others[0]!r}. Keep one.")
    return first


def option(setting: Setting) -> click.Option:
    spelled, help, is_flag = setting.option, setting.help, isinstance(setting.shape, shapes.BoolType)
    if is_flag and setting.default is None:
        spelled += f"/--no-{spelled[2:]}"
    if isinstance(setting.shape, shapes.VarTupleType | shapes.DictType):
        help += " Repeat it for more."
    elif not is_flag and setting.default is not None:
        help += f" [default: {setting.default}]"
    return click.Option(
        [spelled, *_ALSO_SPELLED.get(spelled, ()), setting.name],
        is_flag=is_flag or None,
        multiple=True,
        default=(),
        type=bool if is_flag else str,
        metavar=f"[{'|'.join(setting.choices)}]" if setting.choices else setting.metavar or None,
        help=help,
        callback=partial(_value, setting),
        shell_complete=completer(setting),
    )
