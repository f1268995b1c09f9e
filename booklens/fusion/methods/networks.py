"""The Genre-Aware Attention network of Maharjan, Montes, González and Solorio (EMNLP 2018)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import selu


class _FirstLayer(nn.Linear):
    """Starts at zero, so that the trained weights hold only what the books put there."""

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)
        nn.init.uniform_(self.bias, -0.05, 0.05)


class GenreAwareAttention(nn.Module):
    """Equations 1 to 5, under the paper's names. Equation 6, the loss, is in `training`."""

    def __init__(
        self, widths: Sequence[int], genres: int, hidden: int, dropout: float, concat_genre: bool
    ) -> None:
        super().__init__()
        self.concat_genre = concat_genre
        self.genre = nn.Embedding(genres, genres)
        nn.init.orthogonal_(self.genre.weight, gain=genres**0.5)
        self.W_h = nn.ModuleList(_FirstLayer(width, hidden) for width in widths)
        self.W_a = nn.Linear(hidden, hidden)
        self.W_g = nn.Linear(genres, hidden, bias=False)
        self.v = nn.Linear(hidden, 1, bias=False)
        self.W_c = nn.Linear(hidden + genres * concat_genre, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Sequence[Tensor], present: Tensor, genre: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of liking for each book, and its attention over the modalities."""
        g = self.genre(genre)
        h = selu(torch.stack([W(x_i) for W, x_i in zip(self.W_h, x, strict=True)], dim=1))  # (1)
        h = self.dropout(h)
        score = self.v(selu(self.W_a(h) + self.W_g(g)[:, None])).squeeze(-1)  # (4)
        alpha = score.masked_fill(~present, -1e9).softmax(dim=1) * present  # (3)
        r = (alpha[..., None] * h).sum(dim=1)  # (2)
        if self.concat_genre:
            r = torch.cat([r, g], dim=1)
        return self.W_c(r).squeeze(-1), alpha  # (5), before the sigmoid
