"""What goes with an experiment's results, beside the scores."""

from collections.abc import Mapping
from typing import Any

from booklens.evaluation.agreement import agreements
from booklens.evaluation.citations import citations
from booklens.evaluation.provenance import provenance
from booklens.loading.experiment import Experiment


def record_of(experiment: Experiment, settings: Mapping[str, object]) -> dict[str, Any]:
    """By the names of `Result`'s fields. `settings` are those that the experiment does not hold."""
    data = experiment.data
    return {
        "provenance": provenance(experiment, {**settings, "grouping": vars(data.grouping)}),
        "citations": citations(experiment),
        "agreements": agreements(experiment.pool, data.target),
    }
