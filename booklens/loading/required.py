"""Modalities that cannot run until an option is set."""

from collections.abc import Mapping

from booklens.errors import UsageError
from booklens.loading.names import Names, inputs_named
from booklens.plugin.modality import Modality
from booklens.progress import notes


def ready(chosen: Mapping[str, Modality], plugins: Names | None) -> dict[str, Modality]:
    """Without those that only "all" asked for, and that lack an option. A named one is an error."""
    named = {name for names in inputs_named(plugins or "all") for name in names}
    found = {}
    for name, modality in chosen.items():
        needs = " ".join(
            f"{name} needs --set {name}.{key}=... ({option.help})."
            for key, option in modality.declared_options().items()
            if option.is_required and modality.options[key] == ""
        )
        if not needs:
            found[name] = modality
        elif name in named:
            raise UsageError(needs)
        else:
            notes.warning(f"Going on without {name}. {needs}")
    return found
