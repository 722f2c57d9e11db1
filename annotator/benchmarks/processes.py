"""Runs a process, and measures its peak memory where the system tells."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from tagging.errors import InputError

RSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3


def peak_megabytes() -> float | None:
    """Of this process so far."""
    if sys.platform == "win32":
        return None
    import resource  # noqa: PLC0415

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_PER_MEGABYTE


def measured(
    command: Sequence[str | Path], environment: dict[str, str] | None = None
) -> tuple[float, float | None, str]:
    """Seconds, peak megabytes and output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        output, megabytes = process.stdout.read() if process.stdout else "", None
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            megabytes = usage.ru_maxrss / RSS_PER_MEGABYTE
    if process.returncode:
        raise InputError(f"this failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, megabytes, output
