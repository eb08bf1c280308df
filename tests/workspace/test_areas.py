from pathlib import Path

from hipwright.workspace import Workspace, new_log_folder


def test_an_area_that_another_run_fills_meanwhile_is_not_taken_for_a_users(home, monkeypatch):
    def after_another_run(folder):
        monkeypatch.undo()
        new_log_folder(Workspace(home).area("logs"), "other")
        return folder.iterdir()

    monkeypatch.setattr(Path, "iterdir", after_another_run)
    assert len(list(Workspace(home).area("logs").glob("*-other-*"))) == 1
