"""Monte Carlo strategy analysis for Ímpar.

The names in `__all__` are the public interface; `envs` is public too, and the other subpackages are internal. They are
listed in `__init__.pyi`, and each is imported on first use, so that `import impar_sim` is instant.
"""

import lazy_loader as _lazy_loader

from impar_sim.version import VERSION as __version__

__getattr__, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)
__all__ = ["__version__"]
__all__ += [name for name in _names if name != "envs"]  # importing envs registers an environment with Gymnasium
