"""Executors for the command: this machine's cores, or a Dask cluster."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import cv2
from PIL import Image

from docanalysis.batch import tasks
from docanalysis.batch.schedule import Result
from docanalysis.cooperation.memory import Memory
from docanalysis.errors import MissingProgramError, UsageError
from docanalysis.page import Settings

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


@cache
def own_process() -> None:
    """Settings for a process that does nothing else. The library never calls this."""
    cv2.setNumThreads(1)
    Image.MAX_IMAGE_PIXELS = None  # sources have their own limit
    warnings.filterwarnings("ignore", module="PIL")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc would hand every page-sized array back to the kernel, and fault it in again for the next page.
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 128 << 20)


def work_in_own_process(ref: tasks.PageRef, settings: Settings, memory: Memory) -> Result:
    own_process()
    return tasks.work(ref, settings, memory)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a killed parent must leave no workers behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        import multiprocessing

        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class LocalPool(Executor):
    """A process pool that starts anew after a worker has died."""

    def __init__(self, workers: int) -> None:
        from concurrent.futures import ProcessPoolExecutor

        self._open = partial(ProcessPoolExecutor, workers, initializer=_follow_parent)
        self._pool = self._open()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        try:
            return self._pool.submit(fn, *args, **kwargs)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._open()
            return self._pool.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._pool.shutdown(wait, cancel_futures=cancel_futures)


@contextmanager
def workers(jobs: int, scheduler: str | None) -> Iterator[tuple[Executor | None, int]]:
    """An executor, and how many pages to keep under way on it."""
    if scheduler:
        try:
            import distributed
        except ImportError as error:
            raise MissingProgramError("--scheduler needs Dask: install docanalysis with its 'cluster' extra") from error
        try:
            client = distributed.Client(scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"{scheduler}: no Dask scheduler answers there") from error
        with client:
            yield client.get_executor(pure=False), 3 * max(sum(client.nthreads().values()), jobs)
    elif jobs > 1:
        with LocalPool(jobs) as pool:
            yield pool, 3 * jobs
    else:
        yield None, 1
