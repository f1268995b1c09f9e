"""The fusion methods that ship with booklens. They register as a plugin's would."""

from booklens.fusion.methods import elastic_net, genre_kernel, gru, papers, svm
from booklens.plugin.hookspecs import hookimpl
from booklens.plugin.method import Method


@hookimpl
def booklens_methods() -> list[Method]:
    return [
        genre_kernel.GenreKernel(),
        papers.GenreAttention(),
        papers.Attention(),
        papers.AveragePooling(),
        papers.Concatenation(),
        papers.Bilinear(),
        svm.SingleTaskSvm(),
        svm.MultitaskSvm(),
        elastic_net.ElasticNet(),
        gru.SingleTaskGru(),
        gru.MultitaskGru(),
        gru.GruRegressor(),
        papers.SingleTaskCover(),
        papers.MultitaskCover(),
    ]
