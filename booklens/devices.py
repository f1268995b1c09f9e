"""Where torch does its work. torch is imported only when a GPU is requested."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from booklens.errors import UsageError, unknown
from booklens.libraries import is_installed, require

DEVICES = ("cpu", "auto", "cuda", "mps")
_choice = ContextVar("device", default="cpu")


@contextmanager
def using(device: str) -> Iterator[None]:
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    before = _choice.set(device)
    try:
        if device != "auto":
            current_device()  # fails early if the device is missing
        yield
    finally:
        _choice.reset(before)


def current_device() -> str:
    """The torch device that `--device` chose: "cpu", "cuda" or "mps"."""
    return "cpu" if _choice.get() == "cpu" else _found(_choice.get())


@cache
def _found(choice: str) -> str:
    if choice == "auto" and not is_installed("torch"):
        return "cpu"
    require(f"--device {choice}", ["torch"])
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if choice != "auto" and not present[choice]:
        raise UsageError(f"torch finds no {choice} device. '--device auto' falls back on the CPU.")
    if present["cuda"]:
        torch.backends.cudnn.allow_tf32 = False  # or results would differ from a CPU's by 0.1%
    return next((name for name in present if present[name] and choice in (name, "auto")), "cpu")
