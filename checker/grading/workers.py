"""Does many jobs at once, and hands over each result as soon as it is there."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice

# Jobs that wait for each worker, so that none idles while results are stored.
_QUEUED = 4


@contextmanager
def finished_in_batches[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, stop: Callable[[], None]
) -> Iterator[Iterator[list[Result]]]:
    """`stop` makes the running jobs end. What they give after that is dropped."""
    pool = ThreadPoolExecutor(workers)

    def batches() -> Iterator[list[Result]]:
        waiting = iter(jobs)
        running: set[Future[Result]] = set()
        while True:
            room = _QUEUED * workers - len(running)
            running |= {pool.submit(work, job) for job in islice(waiting, room)}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield [future.result() for future in done if not future.exception()]
            for future in done:
                future.result()

    try:
        yield batches()
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        stop()
        raise
    finally:
        pool.shutdown()
