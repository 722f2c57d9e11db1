"""One setting for the few inner loops that numba compiles."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])

# Not plain fastmath, which also assumes that there are no infinities.
_RELAXED = {"reassoc", "contract", "arcp", "nsz", "afn"}


def compiled(function: F) -> F:
    jit = numba.njit(cache=True, nogil=True, fastmath=_RELAXED, error_model="numpy")
    return cast(F, jit(function))
