"""The hooks that a plugin may implement."""

# mypy: disable-error-code="empty-body"

import pluggy

from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.reader import Reader
from booklens.plugin.reporting import ReportPart, ShippedModel
from booklens.plugin.tables import Table

hookspec = pluggy.HookspecMarker("booklens")
hookimpl = pluggy.HookimplMarker("booklens")


@hookspec
def booklens_modalities() -> list[Modality]:
    """The modalities that the plugin offers."""


@hookspec
def booklens_methods() -> list[Method]:
    """The fusion methods that the plugin offers."""


@hookspec
def booklens_readers() -> list[Reader]:
    """The file formats that the plugin reads."""


@hookspec
def booklens_default_modalities() -> list[str]:
    """The names that `extract` takes without `--plugins`. They must need no download."""


@hookspec
def booklens_tables() -> list[Table]:
    """Published results for `booklens reproduce` to run."""


@hookspec
def booklens_report_parts() -> list[ReportPart]:
    """Aspects, measures, charts and sections for a book's report."""


@hookspec
def booklens_default_model() -> ShippedModel:
    """The model that `predict` and `report` use without `--model`."""
