"""Covers, as networks trained on ImageNet see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import booklens

if TYPE_CHECKING:
    import torch


class CoverNetwork(booklens.Modality):
    """What a network's last hidden layer holds for the cover."""

    reads = ("cover",)
    max_workers = 1  # one copy of the weights; torch spreads a batch over the cores
    weights: booklens.HuggingFaceFile

    def resources(self) -> list[booklens.Resource]:
        return [self.weights]

    def headless(self, weights: dict[str, torch.Tensor]) -> torch.nn.Module:
        raise NotImplementedError

    def setup(self, device: str) -> None:
        from safetensors.torch import load_file
        from torchvision.models import VGG16_Weights

        self._device = device
        self._network = self.headless(load_file(self.weights.path)).eval().to(device)
        self._imagenet_input = VGG16_Weights.IMAGENET1K_V1.transforms()

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        return self._vectors([book.cover])[0] if book.cover else None

    def extract_batch(self, books: Sequence[booklens.Book]) -> list[Any]:
        vectors = iter(self._vectors([book.cover for book in books if book.cover]))
        return [next(vectors) if book.cover else None for book in books]

    def _vectors(self, covers: list[Any]) -> list[booklens.Vector]:
        import torch

        if not covers:
            return []
        with torch.inference_mode():
            batch = torch.stack([self._imagenet_input(cover) for cover in covers])
            rows = self._network(batch.to(self._device)).cpu().numpy()
        return [booklens.Vector(row) for row in rows]


class Vgg(CoverNetwork):
    """The cover in VGG-16's last hidden layer: 4,096 numbers."""

    name = "vgg"
    weights = booklens.HuggingFaceFile("timm/vgg16.tv_in1k")

    def headless(self, weights: dict[str, torch.Tensor]) -> torch.nn.Module:
        import torch
        from torchvision.models import vgg16

        # timm keeps torchvision's dense layers under other names, two of them as convolutions.
        for theirs, ours in (("pre_logits.fc1", 0), ("pre_logits.fc2", 3), ("head.fc", 6)):
            weights[f"classifier.{ours}.weight"] = weights.pop(f"{theirs}.weight").flatten(1)
            weights[f"classifier.{ours}.bias"] = weights.pop(f"{theirs}.bias")
        with torch.device("meta"):  # no time spent on random weights
            network: torch.nn.Module = vgg16()
        network.load_state_dict(weights, assign=True)
        network.set_submodule("classifier.6", torch.nn.Identity())
        return network


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Vgg()]
