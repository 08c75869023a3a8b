"""Share work out among the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

from threadpoolctl import ThreadpoolController

from polytheme.errors import InputError


def thread_count() -> int:
    """Return POLYTHEME_THREADS, or else the number of cores that this process may use."""
    if setting := os.environ.get("POLYTHEME_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"POLYTHEME_THREADS is {setting!r}. Set it to 1 or more, or unset it.")
        return int(setting)
    return os.process_cpu_count() or 1


def one_thread() -> AbstractContextManager[object]:
    """Keep BLAS to one thread. More would change the order of sums, and so the last bits."""
    return cast(AbstractContextManager[object], _libraries().limit(limits=1))


def on_all_cores[Item, Value](work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """Do NumPy's work on each item in threads. BLAS's own threads would share only its products."""
    if len(items) < 2:
        return [*map(work, items)]
    with one_thread(), ThreadPoolExecutor(thread_count()) as pool:
        return [*pool.map(work, items)]


@cache
def _libraries() -> Any:
    return ThreadpoolController()  # finding them takes longer than a small job
