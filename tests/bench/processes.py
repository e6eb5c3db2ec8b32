"""What a process has used, from /proc."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


def resident_megabytes(process: int) -> float:
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1000


def status_of(process: int) -> list[str]:
    """The fields that follow its name."""
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def processor_milliseconds(process: int) -> float:
    user, system = status_of(process)[11:13]
    return (int(user) + int(system)) * 1000 / TICKS_A_SECOND


def family(process: int) -> list[int]:
    """It and all its descendants, the nearest first."""
    parents = {}
    for other in (int(folder.name) for folder in Path("/proc").glob("[0-9]*")):
        with suppress(FileNotFoundError, ProcessLookupError):
            parents[other] = int(status_of(other)[1])
    members = [process]
    while children := [child for child, parent in parents.items() if parent in members and child not in members]:
        members += children
    return members


def share_of_a_core(process: int, seconds: float) -> float:
    """The percentage that its whole family uses from now on."""

    def used() -> dict[int, float]:
        times = {}
        for member in family(process):
            with suppress(FileNotFoundError, ProcessLookupError):
                times[member] = processor_milliseconds(member)
        return times

    before = used()
    time.sleep(seconds)
    return sum(now - before.get(member, 0) for member, now in used().items()) / seconds / 10
