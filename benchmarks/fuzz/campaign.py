"""Feeds one target for a while, each input under a cap on CPU time and memory."""

import faulthandler
import pickle
import reprlib
import resource
import signal
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from math import inf
from pathlib import Path
from typing import Any, NoReturn

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.strategies import SearchStrategy

from benchmarks.capped import peak_megabytes

CPU_SECONDS = 10
RESIDENT_MB = 1024
_ADDRESS_SPACE_BYTES = 4 * 2**30
# Waiting for ever costs no CPU.
_WAITING_SECONDS = 100
# A loop in C never sees a signal. This much wall clock ends the run, with a traceback.
_STUCK_SECONDS = 300
# Hypothesis remembers each example of a batch.
_BATCH = settings(
    max_examples=500,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 300


class PastTheCap(BaseException):
    """Not an Exception, so that the target cannot catch it."""


class _Finished(BaseException):
    pass


class Campaign:
    """`run` returns words for what became of an input, to show that the inputs get somewhere."""

    def __init__(self, run: Callable[[Any], list[str]], keep: Path | None = None) -> None:
        self.faults = Counter[str]()
        self._run = run
        self._keep = keep
        self._outcomes = Counter[str]()
        self._executions = self._most_mb = 0
        self._slowest = (0.0, "")

    def fuzz(
        self,
        inputs: SearchStrategy[Any],
        first_seed: int,
        seconds: float = inf,
        executions: float = inf,
    ) -> None:
        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, hard))
        signal.signal(signal.SIGPROF, _interrupt)
        signal.signal(signal.SIGALRM, _interrupt)
        end = time.monotonic() + seconds

        def attempt(value: Any) -> None:
            if time.monotonic() > end or self._executions >= executions:
                raise _Finished
            self._execute(value)

        with suppress(_Finished):
            for batch in count(first_seed):
                seed(batch)(_BATCH(given(inputs)(attempt)))()

    def summary(self) -> str:
        seconds, slowest = self._slowest
        return "\n".join(
            [
                f"{self._executions:,} executions in {time.process_time():.0f} s of CPU, "
                f"at most {self._most_mb} MB, {self.faults.total()} faults",
                *(f"  {times} times: {fault}" for fault, times in self.faults.items()),
                f"Outcomes: {dict(self._outcomes.most_common())}",
                f"Slowest, at {seconds:.2f} s of CPU: {slowest}",
            ]
        )

    def _execute(self, value: Any) -> None:
        self._executions += 1
        peak_megabytes()  # Forgets the peak of making the input.
        started = time.process_time()
        faulthandler.dump_traceback_later(_STUCK_SECONDS, exit=True)
        try:
            # It repeats, since an exception that lands in a finaliser is dropped.
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS, 0.1)
            signal.alarm(_WAITING_SECONDS)
            try:
                self._outcomes.update(self._run(value))
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
                signal.alarm(0)
                faulthandler.cancel_dump_traceback_later()
                self._most_mb = max(self._most_mb, peak := peak_megabytes())
            if time.process_time() - started > CPU_SECONDS:
                raise PastTheCap(f"{CPU_SECONDS} s of CPU")
            if peak > RESIDENT_MB:
                raise PastTheCap(f"{peak} MB of memory")
        except (Exception, PastTheCap) as error:
            self._note(error, value)
        if (spent := time.process_time() - started) > self._slowest[0]:
            self._slowest = spent, _BRIEF.repr(value)

    def _note(self, error: BaseException, value: Any) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "checker" in Path(frame.filename).parts]
        last = (ours or frames)[-1]
        fault = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
        self.faults[fault] += 1
        if self.faults[fault] > 1:
            return
        trail = " > ".join(f"{frame.name}:{frame.lineno}" for frame in ours[-12:])
        print(f"{fault}: {str(error)[:300]!a}\n  {trail}\n  {_BRIEF.repr(value)}", flush=True)
        if self._keep:
            self._keep.mkdir(parents=True, exist_ok=True)
            (self._keep / f"{len(self.faults)}.pickle").write_bytes(pickle.dumps(value))


def _interrupt(number: int, _: object) -> NoReturn:
    raise PastTheCap(f"{CPU_SECONDS} s of CPU" if number == signal.SIGPROF else "still waiting")
