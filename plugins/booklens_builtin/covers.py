"""Cover features from networks pretrained on ImageNet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import booklens

if TYPE_CHECKING:
    import torch


class ImageNetFeatures(booklens.Modality):
    """The activations of a pretrained network's last hidden layer, for the cover."""

    reads = ("cover",)
    libraries = ("torch", "torchvision")
    max_workers = 1  # one copy of the weights; torch spreads a batch over the cores
    weights: booklens.HuggingFaceFile  # to pin other weights, raise `version` too
    architecture: str
    last_layer: str

    def resources(self) -> list[booklens.Resource]:
        return [self.weights]

    def _state_dict(self, weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """The published weights, under torchvision's names."""
        return weights

    def setup(self, device: str) -> None:
        import torch
        from safetensors.torch import load_file
        from torchvision import models

        with torch.device("meta"):  # skips the random initialisation
            network = models.get_model(self.architecture)
        network.load_state_dict(self._state_dict(load_file(self.weights.path)), assign=True)
        network.set_submodule(self.last_layer, torch.nn.Identity())
        self._network, self._device = network.eval().to(device), device
        self._preprocess = models.get_model_weights(self.architecture).IMAGENET1K_V1.transforms()

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        vector: booklens.Vector | None = self.extract_batch([book])[0]
        return vector

    def extract_batch(self, books: Sequence[booklens.Book]) -> list[Any]:
        import torch

        if not (covers := [book.cover for book in books if book.cover]):
            return [None] * len(books)
        with torch.inference_mode():
            batch = torch.stack(list(map(self._preprocess, covers)))
            rows = self._network(batch.to(self._device)).cpu().numpy()
        names = [f"unit {unit}" for unit in range(rows.shape[1])]
        vectors = (booklens.Vector(row, names) for row in rows)
        return [next(vectors) if book.cover else None for book in books]


class Vgg(ImageNetFeatures):
    """The cover in VGG-16's last hidden layer: 4,096 numbers."""

    citation = booklens.PAPER_2018 + (
        " Simonyan and Zisserman (ICLR 2015), Very Deep Convolutional Networks for Large-Scale"
        " Image Recognition."
    )
    name = "vgg"
    weights = booklens.HuggingFaceFile(
        "timm/vgg16.tv_in1k",
        revision="b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        sha256="57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
    )
    architecture, last_layer = "vgg16", "classifier.6"

    def _state_dict(self, weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        # timm keeps torchvision's dense layers under other names, two of them as convolutions.
        for theirs, ours in (("pre_logits.fc1", 0), ("pre_logits.fc2", 3), ("head.fc", 6)):
            weights[f"classifier.{ours}.weight"] = weights.pop(f"{theirs}.weight").flatten(1)
            weights[f"classifier.{ours}.bias"] = weights.pop(f"{theirs}.bias")
        return weights


class Resnet(ImageNetFeatures):
    """The cover in ResNet-50's last hidden layer: 2,048 numbers."""

    citation = booklens.PAPER_2018 + (
        " He, Zhang, Ren and Sun (CVPR 2016), Deep Residual Learning for Image Recognition."
    )
    name = "resnet"
    weights = booklens.HuggingFaceFile(
        "timm/resnet50.tv_in1k",
        revision="78f3ecfdb38e06d9b8397f662e7ab8fee96026fa",
        sha256="5d061a3c593d795bfe682d9b152bafbcf550579873492def3515b46db1189888",
    )
    architecture, last_layer = "resnet50", "fc"


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Vgg(), Resnet()]
