"""Reading a subject's code, in this process: probes change nothing, and count what ran."""

import math
import textwrap

import numpy as np
import pytest

from clusteraudit.subjects.code.outline import bypass
from clusteraudit.subjects.code.own import OwnCode

AWKWARD = """
import functools
import numpy as np

def twice(function):
    @functools.wraps(function)
    def wrapper(*given):
        return 2 * function(*given)
    return wrapper

@twice
def helper(v):
    return v if v else -1

def unused(v):
    if v > 12345:
        return 1

class Base:
    def size(self, v):
        return len(v)

class Box(Base):
    __low = 2
    def size(self, v):
        return super().size(v) + (self.__low if len(v) > 3 else 0)

def main(values):
    "A docstring."
    log = []
    def noted(v):
        log.append(v)
        return v
    total = sum(v for v in values if 0 < noted(v) <= noted(3) != 7)
    while (total := total - 1) > 0 and total % 4 != 0:
        log.append(f"{total < 2}")
    try:
        log.append(1 // values[0])
    except ZeroDivisionError:
        log.append("zero")
    match values:
        case [1, *_] if len(values) > 1:
            log.append("one")
        case _:
            log.append("é" < "z")
    pick = [lambda v: v < 1, lambda v: v < 2][len(values) % 2]
    near = np.isclose(values, 2).tolist(), (np.array(values) > np.nan).tolist()
    return log, total, helper(total), Box().size(values), pick(1), near, main.__doc__
"""


def traced(own, call, n=1, work=math.inf, forced=()):
    return own.trace(call, n, work, frozenset(forced))


@pytest.fixture
def load(tmp_path):
    def loaded(source, name="main"):
        (path := tmp_path / "mine.py").write_text(textwrap.dedent(source), "utf-8")
        exec(compile(path.read_bytes(), str(path), "exec"), space := {"__name__": "mine"})
        return space[name]

    return loaded


@pytest.mark.parametrize("values", [[0], [1, 2, 3], [3, 3, 3, 9, -1], [1]])
def test_probes_change_no_result_and_no_order_of_evaluation(load, values):
    main, got = load(AWKWARD), []
    expected, plain, own = main(values), main.__code__, OwnCode(main, {})
    assert traced(own, lambda: got.append(main(values))).ending == "answered"
    own.follow(frozenset())
    assert main.__code__ is not plain
    assert got == [main(values)] == [expected]
    own.follow(None)
    assert main.__code__ is plain


def test_only_code_that_the_subject_can_reach_counts(load):
    main = load(AWKWARD)
    own = OwnCode(main, {})
    ran = traced(own, lambda: main([0])).branches
    assert 12345 not in own.outline.numbers
    assert len(own.outline.branches) == 13
    assert {(own.outline.branches[each].code, own.outline.branches[each].way) for each in ran} == {
        ("if 0 < noted(v) <= noted(3) != 7", "false"),
        ("while (total := total - 1) > 0 and total % 4 != 0", "false"),
        ("except ZeroDivisionError", "entered"),
        ("case _", "entered"),
        ("if v", "true"),
        ("if len(v) > 3", "false"),
    }


def test_constants_come_from_code_globals_defaults_and_parameters(load):
    source = """
        import numpy as np
        CHUNK = 2**10
        def main(x, most=700, max_iter=900, width=3):
            rng = np.random.default_rng(1234)
            for start in range(0, len(x), CHUNK):
                x = x[:most, :width] * 5000 - 0.25
            return x[: 3 * 1000] if max_iter else x.astype(np.uint8)
    """
    outline = OwnCode(load(source), {"width": 450}).outline
    assert {1024, 700, 900, 450, 5000, 0.25, 3000, 255} <= set(outline.numbers)
    assert set(outline.counts) == {3, 255, 450, 700, 1024, 3000}


def test_operands_are_those_at_the_ends_of_all_that_was_compared(load):
    main = load("def main(x): return [(row > 4).any() for row in x]")
    trace = traced(OwnCode(main, {}), lambda: main(np.array([[1, np.nan], [9, 4.5], [np.inf, 2]])))
    assert list(trace.seen.values()) == [((1, 4), (9, 4), (4.5, 4))]


def test_work_stops_a_call_without_a_clock(load):
    main = load("def main(x):\n while True:\n  try: x = x + 1\n  except Exception: pass")
    assert traced(OwnCode(main, {}), lambda: main(0), work=1e5).ending == "stopped"


def test_a_branch_is_forced_for_one_traced_call_alone(load):
    main = load("def main(n): return [0, 0, 1] if n > 5000 else [0, 1, 1]")
    own = OwnCode(main, {})
    for n, forced, labels in [(3, [0], [0, 0, 1]), (3, [], [0, 1, 1]), (9000, [1], [0, 1, 1])]:
        assert traced(own, lambda n=n: main(n), 3, forced=forced).partition.labels.tolist() == labels
    assert main(9000) == [0, 0, 1]


FORKS = """
    import numpy as np
    def main(x):
        assert len(x) > 0
        x = np.clip(x, -6, a_max=6) + x.clip(max=9) + np.maximum(0, x) + min(len(x), 50)
        return np.where(x > 40, 0, x.round(1)) + round(x[0], ndigits=1) + max(*x[:2]) + x.max(0)
"""


def test_clamps_masks_and_roundings_are_forks_that_probes_leave_alone(load):
    main, x, got = load(FORKS), np.array([-7.77, 0.31, 8.25]), []
    own = OwnCode(main, {})
    trace = traced(own, lambda: got.append(main(x)))
    assert np.array_equal(got[0], main(x))
    forks = [own.outline.comparisons[site].fork for site in sorted(trace.seen)]
    assert [fork and fork.code for fork in forks] == [
        *(None, "np.clip(x, -6, a_max=6)", "np.clip(x, -6, a_max=6)", "x.clip(max=9)", "np.maximum(0, x)"),
        *("min(len(x), 50)", "x > 40", "x.round(1)", "round(x[0], ndigits=1)"),
    ]


@pytest.mark.parametrize("code", ["np.minimum(2, x)", "x.clip(0, 2)", "np.where(x > 3, 0, x)", "np.floor(x)"])
def test_a_fork_that_is_bypassed_lets_every_value_pass(load, code):
    main, x, got = load(f"import numpy as np\ndef main(x): return {code}"), np.array([0.5, 1.5, 7.5]), []
    traced(OwnCode(main, {}), lambda: got.append(main(x)), forced=[bypass(0)])
    assert got[0].tolist() == x.tolist() != main(x).tolist()


def test_numbers_that_stand_together_as_indices_are_pairs_of_rows(load):
    source = """
        LAST = 90
        def main(d, i, j):
            d[31, 64] = d[:500, :600].max()
            return d[12][LAST] if i == 20 and j == 40 else (i, j) == (7, 70)
    """
    assert OwnCode(load(source), {}).outline.row_pairs == ((7, 70), (12, 90), (20, 40), (31, 64))


def test_code_that_differs_from_its_file_is_left_alone(load):
    main = load("def main(x): return 1 if x > 300 else 2")
    load("def main(x): return 5 if x > 300 else 6")
    own = OwnCode(main, {})
    own.follow(frozenset())
    assert (main(0), own.outline.unread, 300 in own.outline.numbers) == (2, "its source is in no file", True)


def test_code_for_a_compiler_gets_no_probes(load):
    main = load("def main(x):\n import numba\n return x if x else 0")
    assert OwnCode(main, {}).outline.unread == "it is compiled by numba"
