"""Turn books into features, and predict whether readers will like them."""

import lazy_loader

# The names in __init__.pyi load on first use, so `booklens --help` imports no numerical library.
_public_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    return _public_name(name)
