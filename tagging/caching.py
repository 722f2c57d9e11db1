"""A cache that lives and dies with one object."""

import weakref
from collections.abc import Callable
from functools import _lru_cache_wrapper, lru_cache, partial
from typing import Any, TypeVar

T = TypeVar("T")


def cached(method: Callable[..., T], size: int) -> "_lru_cache_wrapper[T]":
    """For a bound method. A plain `lru_cache` would keep its object alive until a full collection."""
    bound: Any = method
    return lru_cache(size)(partial(bound.__func__, weakref.proxy(bound.__self__)))
