from .api.check import check
from .api.datasets import get_dataset
from .api.demo import demo
from .api.evaluate import evaluate
from .api.explain import explain
from .api.extract import extract
from .api.fuse import fuse
from .api.plugins import get_resources, list_plugins
from .api.predict import predict
from .api.report import report
from .api.reproduce import reproduce
from .assessment.judge import Verdict
from .corpus.corpus import Corpus
from .errors import BooklensError, ReadError, ResourceError
from .evaluation.results import Result
from .fusion.encoders.dense import MeanPool, Standardise
from .fusion.encoders.gru import Gru
from .fusion.encoders.tfidf import TfIdf
from .fusion.model import Model
from .fusion.saving import load_model
from .plugin.encoder import Encoder, Outcomes, State
from .plugin.features import Counts, Sequence, Vector
from .plugin.hookspecs import hookimpl
from .plugin.method import Input, Method, Prediction
from .plugin.modality import CorpusFit, Modality
from .plugin.options import Option
from .plugin.parsing import SpacyModel
from .plugin.reader import Document, Reader
from .plugin.reporting import Aspect, Chart, Measure, ReportPart, ShippedModel, WordCounts
from .plugin.resources import HuggingFaceFile, LocalFile, NltkCorpus, PythonPackage, Resource
from .plugin.tables import Cell, Table
from .reading.source import read_book
from .text.book import Book
from .text.language import FUNCTION_WORDS
from .text.ngrams import Vocabulary, code_points, keys_of, ngram_keys

__all__ = [
    "FUNCTION_WORDS",
    "Aspect",
    "Book",
    "BooklensError",
    "Cell",
    "Chart",
    "Corpus",
    "CorpusFit",
    "Counts",
    "Document",
    "Encoder",
    "Gru",
    "HuggingFaceFile",
    "Input",
    "LocalFile",
    "MeanPool",
    "Measure",
    "Method",
    "Modality",
    "Model",
    "NltkCorpus",
    "Option",
    "Outcomes",
    "Prediction",
    "PythonPackage",
    "ReadError",
    "Reader",
    "ReportPart",
    "Resource",
    "ResourceError",
    "Result",
    "Sequence",
    "ShippedModel",
    "SpacyModel",
    "Standardise",
    "State",
    "Table",
    "TfIdf",
    "Vector",
    "Verdict",
    "Vocabulary",
    "WordCounts",
    "check",
    "code_points",
    "demo",
    "evaluate",
    "explain",
    "extract",
    "fuse",
    "get_dataset",
    "get_resources",
    "hookimpl",
    "keys_of",
    "list_plugins",
    "load_model",
    "ngram_keys",
    "predict",
    "read_book",
    "report",
    "reproduce",
]
