"""The networks of Maharjan, Montes, González and Solorio (EMNLP 2018), under the paper's names.

`FusionNetwork` holds equations 1 and 5, which they all share, and `GenreAwareAttention` equations
2 to 4. Equation 6, the loss, is in `targets.losses`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import relu, selu

_BILINEAR_FORMS = 8  # the paper's k


@dataclass(frozen=True)
class NetworkSpec:
    widths: Sequence[int]
    genres: int
    hidden: int
    outputs: int
    dropout: float
    concat_genre: bool


class _FirstLayer(nn.Linear):
    """Starts at zero, so that the trained weights hold only what the books put there."""

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)
        nn.init.uniform_(self.bias, -0.05, 0.05)


class FusionNetwork(nn.Module):
    activation = staticmethod(selu)

    def __init__(self, spec: NetworkSpec, combined_width: int | None = None) -> None:
        super().__init__()
        self.concat_genre = spec.concat_genre
        self.genre = nn.Embedding(spec.genres, spec.genres)
        nn.init.orthogonal_(self.genre.weight, gain=spec.genres**0.5)
        self.W_h = nn.ModuleList(_FirstLayer(width, spec.hidden) for width in spec.widths)
        width = (combined_width or spec.hidden) + spec.genres * spec.concat_genre
        self.W_c = nn.Linear(width, spec.outputs)
        self.dropout = nn.Dropout(spec.dropout)

    def forward(
        self, x: Sequence[Tensor], present: Tensor, genre: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """Each book's outputs, and its attention over the modalities if there is any."""
        g = self.genre(genre)
        h = torch.stack(
            [self.activation(W(x_i)) for W, x_i in zip(self.W_h, x, strict=True)], 1
        )  # (1)
        r, alpha = self.combine(self.dropout(h) * present[..., None], present, g)
        return self.W_c(torch.cat([r, g], dim=1) if self.concat_genre else r), alpha  # (5)

    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, Tensor | None]:
        """From h, books by modalities by units and zero where missing, to the book's r."""
        raise NotImplementedError

    def initialise(self, scheme: str) -> None:
        """Draw the layers after the first anew, by one of the paper's two schemes."""
        for layer in self.children():
            if isinstance(layer, nn.Linear) and scheme == "glorot":
                nn.init.xavier_uniform_(layer.weight)
            elif isinstance(layer, nn.Linear) and scheme == "lecun":
                nn.init.kaiming_uniform_(layer.weight, nonlinearity="linear")


class GenreAwareAttention(FusionNetwork):
    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.W_a = nn.Linear(spec.hidden, spec.hidden)
        self.W_g = nn.Linear(spec.genres, spec.hidden, bias=False)
        self.v = nn.Linear(spec.hidden, 1, bias=False)

    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        score = self.v(selu(self.W_a(h) + self.W_g(g)[:, None])).squeeze(-1)  # (4)
        alpha = score.masked_fill(~present, -1e9).softmax(dim=1) * present  # (3)
        return (alpha[..., None] * h).sum(dim=1), alpha  # (2)


class AttentionNetwork(GenreAwareAttention):
    """Equation 4 without its genre term."""

    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        return super().combine(h, present, torch.zeros_like(g))


class AveragePoolingNetwork(FusionNetwork):
    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, None]:
        return h.sum(dim=1) / present.sum(dim=1, keepdim=True).clamp(min=1), None


class ConcatenationNetwork(FusionNetwork):
    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec, len(spec.widths) * spec.hidden)

    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, None]:
        return h.flatten(1), None


class CoverMlp(ConcatenationNetwork):
    activation = staticmethod(relu)

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        # With zero weights the bias alone decides, and a ReLU that starts at zero gets no gradient.
        for layer in self.W_h:
            assert isinstance(layer, nn.Linear)
            nn.init.constant_(layer.bias, 0.1)


class BilinearNetwork(FusionNetwork):
    """h_i' W_b h_j + b_b for every pair of modalities, side by side."""

    def __init__(self, spec: NetworkSpec) -> None:
        pairs = torch.triu_indices(len(spec.widths), len(spec.widths), 1)
        super().__init__(spec, pairs.shape[1] * _BILINEAR_FORMS)
        self.i, self.j = pairs[0], pairs[1]
        self.W_b = nn.Parameter(
            torch.randn(_BILINEAR_FORMS, spec.hidden, spec.hidden) / spec.hidden
        )
        self.b_b = nn.Parameter(torch.zeros(_BILINEAR_FORMS))

    def combine(self, h: Tensor, present: Tensor, g: Tensor) -> tuple[Tensor, None]:
        # A missing modality's partner would be lost with it, so the book's mean h stands in.
        mean = h.sum(dim=1, keepdim=True) / present.sum(dim=1).clamp(min=1)[:, None, None]
        h = torch.where(present[..., None], h, mean)
        forms = torch.einsum("bid,kde,bje->bijk", h, self.W_b, h)
        return (forms[:, self.i, self.j] + self.b_b).flatten(1), None
