import time

import psutil


def _is_alive(process):
    """An orphan stays a zombie until something reaps it, which in a container may take seconds."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def survivors(processes, seconds=10):
    """Those that have not ended within that time."""
    deadline = time.monotonic() + seconds
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return list(filter(_is_alive, processes))
