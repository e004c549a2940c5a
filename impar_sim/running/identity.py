"""What must be the same for earlier work to count as this run's."""

from typing import Any

from impar_sim.version import VERSION

Identity = dict[str, Any]  # under the words that an error uses
ENGINE_VERSION = "engine version"
OWN_CODE = "impar-sim's own code or models"
STRATEGIES_CODE = "strategies' code"
INPUT_FILES = "input files"


def why_not_the_same(now: Identity, then: Identity, version: object) -> str | None:
    """How two identities differ, as the end of a sentence, or None if they do not.

    `version` is that of the package which did the earlier work.
    """
    changed = [key for key, value in now.items() if _differs(key, value, then.get(key))]
    if not changed:
        return None
    explained_by_own_code = (ENGINE_VERSION, OWN_CODE, STRATEGIES_CODE, INPUT_FILES)
    if OWN_CODE in changed and changed[0] in explained_by_own_code:
        if version != VERSION:
            return f"it was played by impar-sim {version}, whose code is not this version's"
        return f"{OWN_CODE} changed"
    return f"its {changed[0]} changed"


def _differs(key: str, now: Any, then: Any) -> bool:
    if key in (STRATEGIES_CODE, INPUT_FILES) and isinstance(then, dict):
        # These grow as an experiment trains models. What it was asked to use is among its settings.
        return any(now[name] != then[name] for name in now.keys() & then.keys())
    return bool(now != then)
