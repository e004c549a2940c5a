"""The progress bar."""

import builtins
import warnings

import IPython.display

from impar_sim.running.progress import Bar


def test_an_experiment_that_needs_fewer_games_than_planned_still_fills_the_bar(capsys):
    bar = Bar(1000, shown=True)
    with bar.part("compare", 1000):
        bar.start()
        bar.advance(300)
    bar.close()
    assert "100% 300 games" in capsys.readouterr().err


def test_a_notebook_gets_the_bar_as_a_widget(monkeypatch):
    shown = []
    shell = type("ZMQInteractiveShell", (), {})()
    monkeypatch.setattr(builtins, "get_ipython", lambda: shell, raising=False)
    monkeypatch.setattr(IPython.display, "display", lambda widget, **_: shown.append(type(widget).__name__))
    with warnings.catch_warnings(action="error", category=UserWarning):  # rich warns if it has no widgets
        bar = Bar(10, shown=True)
        bar.start()
        bar.advance(10)
        bar.close()
    assert "Output" in shown
