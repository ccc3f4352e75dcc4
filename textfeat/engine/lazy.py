"""Attributes that are worked out on first use."""

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    lazy = cached_property
else:

    class lazy(cached_property):
        """Without Python 3.11's lock, which makes all instances of a class wait for each other."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
