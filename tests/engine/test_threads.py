import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from archclust.engine.parallel import ONE_BLAS_THREAD, in_parallel


def blas_threads(_=None):
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_blas_is_held_to_one_thread_until_the_last_computation_ends():
    with threadpool_limits(2):
        before, running = blas_threads(), in_parallel(blas_threads, range(9))
        with ONE_BLAS_THREAD:
            first = next(running)
        assert set().union(first, *running) <= {1}
        assert blas_threads() == before


def test_outcomes_keep_the_order_of_their_items():
    assert list(in_parallel(str, range(50))) == list(map(str, range(50)))
