"""Choose and understand a classifier's threshold."""

import lazy_loader

# The names in __init__.pyi load on first use, so a service that applies a rule loads little else.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("__version__")
