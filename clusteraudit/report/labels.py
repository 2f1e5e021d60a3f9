"""A clustering's labels, each after its object's name if there is one."""

import csv
import io
from collections.abc import Sequence

from clusteraudit.report.phrases import plain
from clusteraudit.report.taxonomy_csv import inert


def labels_text(labels: Sequence[int], names: Sequence[str] | None) -> str:
    starts = [f"{plain(name)}\t" for name in names] if names else [""] * len(labels)
    return "".join(f"{start}{label}\n" for start, label in zip(starts, labels, strict=True))


def labels_csv(labels: Sequence[int], names: Sequence[str] | None) -> str:
    columns = [["name", *map(inert, names)]] if names else []
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(zip(*columns, ["label", *labels], strict=True))
    return output.getvalue()
