"""The 2018 paper's neural methods. Each names its network; `NeuralMethod` trains them all."""

from collections.abc import Mapping

from booklens.errors import UsageError
from booklens.fusion.methods.neural import NeuralMethod
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input
from booklens.plugin.options import Option


class GenreAttention(NeuralMethod):
    """Genre-Aware Attention: the genre helps to weigh each book's modalities."""

    name, architecture = "genre-attention", "GenreAwareAttention"


class Attention(NeuralMethod):
    """Attention that weighs each book's modalities without the genre."""

    name, architecture = "attention", "AttentionNetwork"


class AveragePooling(NeuralMethod):
    """The mean of the modalities' hidden layers."""

    name, architecture = "average-pooling", "AveragePoolingNetwork"


class Concatenation(NeuralMethod):
    """The modalities' hidden layers side by side."""

    name, architecture = "concatenation", "ConcatenationNetwork"


class Bilinear(NeuralMethod):
    """Bilinear forms of every pair of modalities."""

    name, architecture = "bilinear", "BilinearNetwork"

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        if len(inputs) < 2:
            raise UsageError("bilinear combines pairs of modalities. Give --plugins two or more.")
        super().fit(inputs, outcomes, seed)


class SingleTaskCover(NeuralMethod):
    """The cover network: 256 units and dropout on top of a cover's features."""

    name, architecture = "cover-st", "CoverMlp"
    concat_genre = Option(False, NeuralMethod.concat_genre.help)
    hidden = Option(256, NeuralMethod.hidden.help, least=1)


class MultitaskCover(SingleTaskCover):
    """The cover network, trained on the outcome and the genre together."""

    name = "cover-mt"
    multitask = Option(True, NeuralMethod.multitask.help)
