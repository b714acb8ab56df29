import numpy as np
from threadpoolctl import ThreadpoolController

from anchormark.representations.cores import ahead


def test_overlapping_jobs_leave_blas_with_the_threads_that_it_had():
    blas = ThreadpoolController().select(user_api="blas")
    with blas.limit(limits=2):
        before = blas.info()
        first, second = ahead(np.negative, [1, 2]), ahead(np.negative, [3, 4])
        assert [next(first), next(second), *first] == [-1, -3, -2]
        assert all(library["num_threads"] == 1 for library in blas.info())
        assert list(second) == [-4] and blas.info() == before
