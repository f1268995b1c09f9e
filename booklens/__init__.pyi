from .api.check import check
from .api.contrast import contrast
from .api.datasets import get_dataset
from .api.demo import demo
from .api.evaluate import evaluate
from .api.explain import explain
from .api.extract import extract
from .api.features import export, features
from .api.fuse import fuse
from .api.new_plugin import new_plugin
from .api.plugins import describe_plugin, get_resources, list_plugins
from .api.predict import predict
from .api.report import report
from .api.reproduce import reproduce
from .api.study import StudyResults, study
from .compiled import jit
from .contrasts.result import Contrast
from .corpus.corpus import Corpus
from .corpus.word_tables import read_rows
from .devices import current_device
from .errors import BooklensError, PluginError, ReadError, ResourceError
from .estimators import BookClassifier, BookFeatures, BookRegressor
from .evaluation.results import Result, Results
from .extraction.summary import Extraction
from .extraction.word_options import WordOptions
from .fusion.encoders.dense import MeanPool, Standardise
from .fusion.encoders.gru import Gru
from .fusion.encoders.tfidf import TfIdf
from .fusion.torch_state import load_weights, seeded, weights_of
from .model.model import Model
from .model.saving import load_model
from .model.training import Fusion
from .model.verdict import Verdict
from .model.verdicts import Verdicts
from .pages.report.page import Report
from .plugin.encoder import Encoder, Outcomes, State
from .plugin.features import Counts, Sequence, Vector
from .plugin.file_option import FileOption, FileValue
from .plugin.hookspecs import hookimpl
from .plugin.hugging_face import HuggingFaceFile, HuggingFaceModel
from .plugin.method import Input, Method, Prediction
from .plugin.modality import CorpusFit, Modality
from .plugin.options import Option
from .plugin.papers import PAPER_2017, PAPER_2018
from .plugin.parsing import SpacyModel
from .plugin.reader import Reader
from .plugin.registry import register
from .plugin.reporting import Aspect, Chart, Measure, ReportPart, Section, ShippedModel, WordCounts
from .plugin.resources import (
    LocalFile,
    NltkCorpus,
    PythonPackage,
    Resource,
)
from .plugin.tables import Cell, Table
from .reading.source import read_book
from .text.book import Book
from .text.document import Document, Heading, Omission
from .text.language import FUNCTION_WORDS
from .text.ngrams import Vocabulary, code_points, keys_of, ngram_keys

__version__: str
from .text.terms import Terms

__all__ = [
    "FUNCTION_WORDS",
    "PAPER_2017",
    "PAPER_2018",
    "Aspect",
    "Book",
    "BookClassifier",
    "BookFeatures",
    "BookRegressor",
    "BooklensError",
    "Cell",
    "Chart",
    "Contrast",
    "Corpus",
    "CorpusFit",
    "Counts",
    "Document",
    "Encoder",
    "Extraction",
    "FileOption",
    "FileValue",
    "Fusion",
    "Gru",
    "Heading",
    "HuggingFaceFile",
    "HuggingFaceModel",
    "Input",
    "LocalFile",
    "MeanPool",
    "Measure",
    "Method",
    "Modality",
    "Model",
    "NltkCorpus",
    "Omission",
    "Option",
    "Outcomes",
    "PluginError",
    "Prediction",
    "PythonPackage",
    "ReadError",
    "Reader",
    "Report",
    "ReportPart",
    "Resource",
    "ResourceError",
    "Result",
    "Results",
    "Section",
    "Sequence",
    "ShippedModel",
    "SpacyModel",
    "Standardise",
    "State",
    "StudyResults",
    "Table",
    "Terms",
    "TfIdf",
    "Vector",
    "Verdict",
    "Verdicts",
    "Vocabulary",
    "WordCounts",
    "WordOptions",
    "check",
    "code_points",
    "contrast",
    "current_device",
    "demo",
    "describe_plugin",
    "evaluate",
    "explain",
    "export",
    "extract",
    "features",
    "fuse",
    "get_dataset",
    "get_resources",
    "hookimpl",
    "jit",
    "keys_of",
    "list_plugins",
    "load_model",
    "load_weights",
    "new_plugin",
    "ngram_keys",
    "predict",
    "read_book",
    "read_rows",
    "register",
    "report",
    "reproduce",
    "seeded",
    "study",
    "weights_of",
]
