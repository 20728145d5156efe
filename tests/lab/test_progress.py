import sys

from laden.base.progress import Progress, Reporter
from laden.cli import progress
from laden.cli.progress import ProgressDisplay


def test_a_quick_job_shows_nothing(capsys):
    with ProgressDisplay() as display:
        display(Progress(0.1, done=1, total=2))
    assert capsys.readouterr().err == ""


def test_a_pipe_gets_a_line_now_and_then(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET", 0)
    with ProgressDisplay("Searching", "Wait.") as display:
        display(Progress(3.2, best=5))
        display(Progress(3.4, best=6, bound=7))
    assert capsys.readouterr().err == "Searching: 3 s, best 5. Wait.\n"


def test_a_terminal_gets_a_bar_with_plain_text(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with ProgressDisplay() as display:
        display(Progress(2, done=1500, total=3000))
        display(Progress(3, best="[red]"))
    shown = capsys.readouterr().err
    assert "Working: 1,500 of 3,000." in shown and "best [red]." in shown


def test_a_reporter_passes_on_only_what_is_due(monkeypatch):
    heard = []
    monkeypatch.setattr("laden.base.progress.EVERY", 1000)
    assert list(Reporter(heard.append).counted("ab", 2)) == ["a", "b"]
    monkeypatch.setattr("laden.base.progress.EVERY", 0)
    assert list(Reporter(heard.append).counted("abc", 3)) == ["a", "b", "c"]
    assert [(each.done, each.total) for each in heard] == [(0, 3), (1, 3), (2, 3)]
