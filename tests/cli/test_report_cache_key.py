import shutil
import sys

from support import ROOT, make_lines


def test_cached_report_is_invalidated_when_ctxlint_itself_changes(repo, tmp_path):
    program_directory = tmp_path / "program"
    for directory in ("ctxlint", "rules"):
        # The usual copy2 needs CopyFile2, which Wine lacks.
        shutil.copytree(ROOT / directory, program_directory / directory, copy_function=shutil.copyfile)

    def run_program_copy():
        env = {"PYTHONPATH": str(program_directory), "PYTHONPROFILEIMPORTTIME": "1"}
        return repo.call(sys.executable, "-m", "ctxlint", env=env)

    repo.commit({"CLAUDE.md": make_lines(100)})
    assert run_program_copy().returncode == 0
    assert "ctxlint.engine" not in run_program_copy().stderr, "the second run should be a cache hit"
    rule_page = program_directory / "rules" / "max-lines.md"
    rule_page.write_text(rule_page.read_text().replace("limit: 200", "limit: 20"))
    assert run_program_copy().returncode == 1
