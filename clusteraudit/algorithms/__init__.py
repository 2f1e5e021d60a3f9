"""The built-in algorithms, by family. They know nothing of auditing."""

from clusteraudit.algorithms import linkage
from clusteraudit.algorithms.algorithm import Algorithm

ALGORITHMS: tuple[Algorithm, ...] = (
    linkage.SINGLE,
    linkage.COMPLETE,
    linkage.AVERAGE,
    linkage.WARD,
    linkage.THRESHOLD,
    linkage.RELATIVE,
)

BY_NAME = {name: algorithm for algorithm in ALGORITHMS for name in (algorithm.name, *algorithm.aliases)}
