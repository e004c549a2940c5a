"""Checking a file's shape with pydantic, and saying what is wrong in our own words."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from impar_sim.errors import InputError, brief, unknown
from impar_sim.inputs import fold

M = TypeVar("M", bound=BaseModel)


def folded_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a table with its keys in lower case and with _ for -, since people type them either way."""
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = fold(key).replace("-", "_")
        if name in folded:
            raise InputError(f"key {name!r} is given twice; keep one")
        folded[name] = value
    return folded


def validate(model: type[M], content: Mapping[str, Any]) -> M:
    """Reads a table into a model. Of several faults an unknown key is named first, as it may explain the others."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        raise unknown("key", key, model.model_fields)
    if problem["type"] == "missing":
        raise InputError(f"key {key!r} is missing; add it")
    if key == "experiment":
        raise InputError("begin each experiment with [[experiment]], in double brackets")
    message = f"key {key!r}: {problem['msg'].lower()}; got {brief(problem['input'])}"
    if examples := model.model_fields[key].examples:
        message += f"; write it as {key} = {examples[0]}"
    raise InputError(message)
