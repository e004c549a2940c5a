"""Reading annotations, which from Python 3.14 on are worked out late and may name what was never imported."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    def signature_of(function: Callable[..., Any]) -> inspect.Signature:
        return inspect.signature(function, annotation_format=Format.FORWARDREF)

    def annotations_of(owner: Any) -> dict[str, Any]:
        return inspect.get_annotations(owner, format=Format.FORWARDREF)

else:
    signature_of = inspect.signature
    annotations_of = inspect.get_annotations


def settle_annotations(function: Callable[..., Any]) -> None:
    """Turn a function's annotations into text, if reading them would otherwise raise an error."""
    try:
        inspect.get_annotations(function)
    except NameError:
        found = annotations_of(function)
        function.__annotations__ = {name: getattr(each, "__forward_arg__", str(each)) for name, each in found.items()}
