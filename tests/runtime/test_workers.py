import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections import deque

import psutil
import pytest

import clusteraudit
from clusteraudit.runtime.workers import Workers


def test_the_work_of_a_killed_worker_is_done_again(tmp_path):
    def double(number):
        if number == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return 2 * number

    before = psutil.Process().children()
    with Workers(double, 2) as workers:
        assert workers.in_order(range(6)) == [0, 2, 4, 6, 8, 10]
    assert psutil.Process().children() == before


def test_work_that_kills_every_worker_gets_a_message():
    with Workers(os._exit, 2) as workers, pytest.raises(clusteraudit.UsageError, match="killed 3 times"):
        workers.in_order([1, 1])


def test_an_error_comes_back_as_itself():
    with Workers(lambda number: 1 / number, 2) as workers, pytest.raises(ZeroDivisionError):
        workers.in_order([1, 0])


def test_a_process_with_threads_is_not_forked(monkeypatch):
    monkeypatch.setattr(os, "fork", None)
    done, mark = threading.Event(), uuid.uuid4()
    (thread := threading.Thread(target=done.wait)).start()
    try:
        with Workers(lambda number: print("chatter") or (mark, number), 2) as workers:
            assert workers.in_order([1, 2]) == [(mark, 1), (mark, 2)]
    finally:
        done.set()
        thread.join()


SCRIPT = """
import multiprocessing, clusteraudit
def verdict(name):
    found = clusteraudit.check(name, k=2, laws="hierarchy,scale-invariance", trials=5, jobs=2)
    return str(found.verdict("hierarchy"))
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map(verdict, ["ward"]))
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="the script forks")
def test_an_audit_runs_inside_a_pool():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "held\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_first_items_are_done_here_and_more_may_join_the_queue(jobs):
    queue, found = deque(enumerate("abc")), {}
    with Workers(lambda item: (item, os.getpid()), jobs) as workers:
        for number, value in workers.drain(queue, here=1):
            found[number] = value
            if len(found) == 3:
                queue.appendleft((7, "d"))
    assert {number: item for number, (item, _) in found.items()} == {0: "a", 1: "b", 2: "c", 7: "d"}
    assert {item for item, pid in found.values() if pid == os.getpid()} == set("a" if jobs > 1 else "abcd")


def test_an_item_for_this_process_is_done_though_no_other_is_left_for_the_workers():
    with Workers(str.upper, 2) as workers:
        assert workers.in_order("ab") == ["A", "B"]
        assert list(workers.drain(deque([(0, "c")]), here=1)) == [(0, "C")]


def test_every_blas_is_limited_though_scipy_had_not_been_imported():
    script = """
from threadpoolctl import threadpool_info
from clusteraudit.runtime.workers import one_thread
with one_thread():
    import scipy.linalg
    print({each["num_threads"] for each in threadpool_info()})
"""
    threads = {**os.environ, "OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], text=True, env=threads) == "{1}\n"


@pytest.mark.skipif(os.name != "posix", reason="a shell does the cleaning")
def test_a_pool_whose_owner_is_killed_leaves_no_folder(tmp_path):
    code = (
        "import os; from clusteraudit.runtime.workers import Workers\n"
        "workers = Workers(abs, 2); workers.in_order([1, 2])\n"
        "print(len(os.listdir(os.environ['TMPDIR'])), flush=True); os.kill(os.getpid(), 9)"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)
    assert done.stdout == b"1\n"
    deadline = time.monotonic() + 20
    while any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(tmp_path.iterdir())
