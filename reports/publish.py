"""Copy a finished run of the study into reports/study, and its first three findings into the README."""

import re
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def main(run: Path) -> None:
    findings = re.findall(r"(?m)^- \*\*.*", (run / "README.md").read_text("utf-8"))[:3]
    shutil.rmtree(HERE / "study", ignore_errors=True)
    shutil.copytree(run, HERE / "study", ignore=shutil.ignore_patterns("checkpoint.json", ".*"))
    for table in (HERE / "study").glob("*/*.csv"):
        if table.name != "table.csv":  # result.json has them too, and the repository should stay small
            table.unlink()
    readme = HERE.parent / "README.md"
    before, rest = readme.read_text("utf-8").split("<!-- findings -->")
    after = rest.split("<!-- end -->")[1]
    readme.write_text("\n".join([before + "<!-- findings -->", *findings, "<!-- end -->" + after]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
