"""A result's record as strict JSON."""

import json
import re
import uuid
from dataclasses import replace
from operator import call
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from clusteraudit.report.formats import View, command_of
from clusteraudit.results.codec import Place


def render(found: object, view: View) -> str:
    """A function in a record stands for its result, so that large parts are made one at a time.

    msgspec writes the inputs of witnesses, as it is ten times faster.
    """
    tables, mark = list[str](), uuid.uuid4().hex

    def set_aside(table: NDArray[Any]) -> list[object]:
        assert np.isfinite(table).all()  # msgspec would write null
        tables.append(msgspec.json.encode(table.tolist()).decode())
        return [mark, len(tables) - 1]

    record = command_of(found).record(found, replace(view.place or Place(), inline=set_aside))
    text = json.dumps(record, allow_nan=False, default=call)
    return re.sub(rf'\["{mark}", (\d+)\]', lambda place: tables[int(place[1])], text) + "\n"
