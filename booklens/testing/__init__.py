"""Checks for plugin authors. Each raises an AssertionError that says what to mend."""

from booklens.testing.methods import check_method
from booklens.testing.modalities import check_modality

__all__ = ["check_method", "check_modality"]
