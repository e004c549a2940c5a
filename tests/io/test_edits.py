"""A file that the user has changed is kept, and they are told."""

import shutil

import pytest

import impar_sim
from tests.support.project import ROOT, slow
from tests.support.stored_results import RELEASE_2, stored

NOTE = b"\nA note of mine\n"
JOB = """
    seed = 1
    games = 40
    lineup = ["duck", "random"]
    experiment = [{ name = "a", kind = "match", statistics = false }, { name = "b", kind = "simulate", format = "csv" }]
"""


def contents(folder):
    return {file: file.read_bytes() for file in sorted(folder.rglob("*")) if file.is_file()}


def edit_all(folder):
    """Add a line to every file but the JSON that `load` reads, and return what they then hold."""
    edited = {file: content + NOTE for file, content in contents(folder).items() if file.suffix != ".json"}
    for file, content in edited.items():
        file.write_bytes(content)
    return edited


@pytest.mark.parametrize("kind", [slow("sweep"), "review", "distil"])
def test_no_file_of_a_result_or_its_report_is_replaced_or_removed_once_it_is_changed(kind, tmp_path, caplog):
    stored()[kind].save(tmp_path)
    impar_sim.report(tmp_path)
    first = contents(tmp_path)
    edited = edit_all(tmp_path)
    for _ in range(2):
        stored()[kind].save(tmp_path)
        page = impar_sim.report(tmp_path)
        new = contents(tmp_path).keys() - first.keys()
        assert new == {file.with_stem(f"{file.stem}-2") for file in edited} and page.name == "index-2.html"
    assert (tmp_path / "table-2.csv").read_bytes() == first[tmp_path / "table.csv"]
    assert "-2.png)" in (tmp_path / "README-2.md").read_text("utf-8")
    assert "README.md may hold changes of yours, so it is kept; the new one is README-2.md" in caplog.text
    stored()["compare"].save(tmp_path, force=True)
    assert edited.items() <= contents(tmp_path).items() and "out of date" in caplog.text
    assert new & contents(tmp_path).keys() <= {tmp_path / "table-2.csv", tmp_path / "rates-2.csv"}


@pytest.mark.parametrize("kind", ["sweep", slow("review"), slow("distil")])
def test_files_that_are_as_we_left_them_give_way_without_a_word(kind, tmp_path, caplog):
    stored()[kind].save(tmp_path)
    impar_sim.report(tmp_path)
    for file, content in contents(tmp_path).items():
        if file.suffix != ".png":  # as Git on Windows would
            file.write_bytes(content.replace(b"\n", b"\r\n"))
    assert impar_sim.report(tmp_path).name == "index.html"
    stored()["compare"].save(tmp_path, force=True)
    assert {file.name for file in contents(tmp_path)} == {"result.json", "table.csv", "rates.csv", "path.csv"}
    assert "kept" not in caplog.text


@pytest.mark.parametrize("in_a_job", [False, True])
def test_a_changed_page_keeps_the_charts_that_it_shows(in_a_job, write, tmp_path):
    out = tmp_path / "out"

    def play(seed):
        if in_a_job:
            impar_sim.run(write("job.toml", JOB.replace("seed = 1", f"seed = {seed}")), out, force=True)
        else:
            impar_sim.match(["duck", "random"], 40, seed=seed).save(out, force=True)
            impar_sim.report(out)
        return {file: content for file, content in contents(out).items() if file.suffix == ".png"}

    charts = play(1)
    (out / "README.md").write_bytes((out / "README.md").read_bytes() + NOTE)
    assert play(1) == charts
    assert charts.items() < play(2).items() and "win_rates-2.png" in (out / "README-2.md").read_text("utf-8")


def test_a_copy_that_the_user_made_is_theirs_whatever_its_name(tmp_path):
    stored()["sweep"].save(tmp_path)
    copies = [shutil.copy(tmp_path / f"{name}.csv", tmp_path / f"{name}-2.csv") for name in ("table", "by_seat")]
    before = [file.read_bytes() for file in copies]
    stored()["compare"].save(tmp_path, force=True)
    assert [file.read_bytes() for file in copies] == before


def test_the_tables_of_an_earlier_release_are_known_by_their_result(tmp_path):
    folder = shutil.copytree(RELEASE_2 / "job" / "tournament", tmp_path / "old")
    (folder / "mixes.csv").write_bytes(NOTE)
    stored()["compare"].save(folder, force=True)
    assert {file.stem for file in folder.glob("*.csv")} == {"table", "rates", "path", "mixes"}


def test_a_job_keeps_every_file_that_was_changed(write, tmp_path):
    out = tmp_path / "out"
    impar_sim.run(write("job.toml", JOB), out)
    edited = edit_all(out)
    for name in ("run.json", "a/result.json"):
        (out / name).write_text((out / name).read_text().replace('"engine":', '"mine": true, "engine":'))
    for games in (80, 120):
        results = impar_sim.run(write("job.toml", JOB.replace("40", str(games))), out)
    assert edited.items() <= contents(out).items() and not list(out.rglob("*-3.*"))
    assert all('"mine"' in (out / name).read_text() for name in ("run-2.json", "a/result-2.json"))
    assert results["b"].table.file[0] == "seats-2.csv" and "games = 120" in (out / "README-2.md").read_text("utf-8")


def test_a_named_page_replaces_only_one_that_is_as_we_left_it_unless_it_is_forced(cli, write, tmp_path):
    words = ["replay", ROOT / "tests" / "fixtures" / "games-1.jsonl", "--html", "page.html"]
    page = write("page.html", "mine")
    assert "--force" in cli(*words, status=2).stderr and page.read_text() == "mine"
    cli(*words, "--force")
    first = page.read_bytes()
    cli(*words, "--game", 1)
    assert page.read_bytes() != first
    edited = edit_all(tmp_path)
    assert "wrote page-2.html" in cli(*words).stderr and edited.items() < contents(tmp_path).items()
    cli(*words, "--force")
    assert page.read_bytes() == first
