"""Turn books into features, and predict whether readers will like them."""

import lazy_loader

# The names in __init__.pyi load on first use, so `booklens --help` imports no numerical library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
