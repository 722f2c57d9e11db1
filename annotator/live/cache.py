"""Keeps something for each of the few projects that were used last."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class Slot(Generic[T]):
    value: T | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Cache(Generic[T]):
    def __init__(self, size: int) -> None:
        self.size = size
        self._slots: OrderedDict[Hashable, Slot[T]] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def locked(self, key: Hashable) -> Iterator[Slot[T]]:
        """One thread at a time has a slot. Other projects do not wait for it."""
        with self._lock:
            slot = self._slots.setdefault(key, Slot())
            self._slots.move_to_end(key)
            while len(self._slots) > self.size:
                self._slots.popitem(last=False)
        with slot.lock:
            yield slot

    def is_idle(self, key: Hashable) -> bool:
        slot = self._slots.get(key)
        return slot is not None and not slot.lock.locked()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._slots

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()
