"""What is installed, and fetching what it needs."""

from booklens.inspection.listing import Installed, Listing, full_listing, installed
from booklens.loading.names import Names, modalities_named
from booklens.plugin.resources import ensure_all


def list_plugins() -> Installed:
    """The installed modalities, methods and readers, and the plugins that do not work."""
    return installed()


def describe_plugin(name: str) -> Listing:
    """One modality, method or reader: its features, its options, and the work to cite."""
    return full_listing(name)


def get_resources(plugins: Names = "all") -> list[str]:
    """Fetch the weights and lexicons that these modalities need. Gives their names."""
    modalities = modalities_named(plugins).values()
    return ensure_all(resource for modality in modalities for resource in modality.resources())
