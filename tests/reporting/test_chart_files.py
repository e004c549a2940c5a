"""A report's charts as PNG, SVG and PDF files."""

import shutil
from xml.etree import ElementTree

import pytest
from matplotlib import pyplot

import impar_sim
from tests.support.stored_results import RELEASE_2, stored

FORMATS = ("png", "svg", "pdf")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASE_2 / "job" / "sweep", tmp_path / "saved")


def charts_in(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for form in FORMATS for file in folder.rglob(f"*.{form}")
    }


@pytest.mark.slow
def test_every_format_has_the_same_bytes_in_any_process_and_style(cli, tmp_path):
    one, other = (shutil.copytree(RELEASE_2 / "job" / "tournament", tmp_path / name) for name in ("one", "other"))
    cli("report", "one", "--charts", "SVG, pdf")
    with pyplot.style.context(["dark_background", {"svg.fonttype": "none", "savefig.bbox": "tight"}]):
        impar_sim.report(other, charts=["pdf", "svg"])
    charts = charts_in(one)
    assert charts == charts_in(other) and len(charts) == 12
    assert (one / "index.html").read_bytes() == (other / "index.html").read_bytes()
    assert charts["ranking.pdf"].startswith(b"%PDF")
    assert ElementTree.fromstring(charts["ranking.svg"]).tag.endswith("svg")


def test_a_name_stays_text_in_svg(folder):
    file = folder / "result.json"
    file.write_text(file.read_text().replace("simple", "--><script>&$x^$"))
    impar_sim.report(folder, charts="svg")
    assert not any("script" in each.tag for each in ElementTree.parse(folder / "curves.svg").iter())


@pytest.mark.slow
def test_a_job_s_stale_charts_go(cli, write, tmp_path):
    write("job.toml", '[[experiment]]\nname = "a b"\nkind = "compare"\na = "duck"\nb = "random"\ngames = 80\nseed = 1')
    cli("run", "job.toml", "--out", "out", "--charts", "svg", "--charts", "pdf")
    assert set(charts_in(tmp_path / "out")) == {
        f"a b/{name}.{form}" for name in ("path", "win_rates") for form in FORMATS
    }
    drawn = charts_in(tmp_path / "out")
    write("job.toml", (tmp_path / "job.toml").read_text().replace("80", "160"))
    cli("run", "job.toml", "--out", "out")
    assert (
        charts_in(tmp_path / "out").keys() == drawn.keys() and not charts_in(tmp_path / "out").items() & drawn.items()
    )
    impar_sim.report(tmp_path / "out", charts="png")
    assert set(charts_in(tmp_path / "out")) == {"a b/path.png", "a b/win_rates.png"}
    impar_sim.run(tmp_path / "job.toml", tmp_path / "out", charts="svg")
    assert "a b/path.svg" in charts_in(tmp_path / "out")
    with pytest.raises(impar_sim.InputError, match="part of the report"):
        impar_sim.run(tmp_path / "job.toml", tmp_path / "out", charts="svg", report=False)


def test_a_replaced_result_takes_its_charts_and_leaves_the_user_s(folder):
    impar_sim.report(folder, charts=FORMATS)
    for form in FORMATS:
        shutil.copy(folder / f"curves.{form}", folder / f"for the talk.{form}")
    (folder / "curves.svg").write_bytes((folder / "curves.svg").read_bytes().replace(b"\n", b"\r\n"))
    stored()["match"].save(folder, force=True)
    assert set(charts_in(folder)) == {f"for the talk.{form}" for form in FORMATS}


@pytest.mark.parametrize("edit", [lambda ours: b"mine", lambda ours: ours + b"\n% a note"], ids=["replaced", "edited"])
def test_a_user_s_files_are_neither_replaced_nor_removed(folder, edit):
    impar_sim.report(folder, charts=FORMATS)
    theirs = {name: edit(content) for name, content in charts_in(folder).items()}
    for name, content in theirs.items():
        (folder / name).write_bytes(content)
    impar_sim.report(folder, charts=FORMATS)
    impar_sim.report(folder)
    assert charts_in(folder).keys() - theirs.keys() == {f"curves-2.{form}" for form in FORMATS}
    stored()["match"].save(folder, force=True)
    assert charts_in(folder) == theirs


@pytest.mark.parametrize(("charts", "message"), [("sgv", "did you mean 'svg'"), (True, "must name formats")])
def test_an_unknown_format_is_refused(folder, charts, message):
    with pytest.raises(impar_sim.InputError, match=message):
        impar_sim.report(folder, charts=charts)
