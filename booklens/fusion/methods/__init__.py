"""The fusion methods that ship with booklens. They register as a plugin's would."""

from booklens.fusion.methods.neural import GenreAttention
from booklens.fusion.methods.svm import MultitaskSvm, SingleTaskSvm
from booklens.plugin.hookspecs import hookimpl
from booklens.plugin.method import Method


@hookimpl
def booklens_methods() -> list[Method]:
    return [GenreAttention(), SingleTaskSvm(), MultitaskSvm()]
