"""The pointer that `slim` leaves below the heading of an extracted section, and the title of the new file."""

from pathlib import Path

import pytest
from slim_support import (
    CLAUDE_MD,
    EXTRACTED_RELEASE,
    NUMBERED_STEPS,
    PREAMBLE,
    RELEASE_SECTION,
    RELEASE_SKILL,
    RELEASE_STUB,
    get_moved_headings,
    make_endpoint_table,
    run_slim_write,
)
from support import add_front_matter, make_lines


def test_heading_stays_above_pointer_that_names_subsections_and_becomes_title(repo):
    body = "\n".join(f"### {title}\n\n{NUMBERED_STEPS}" for title in ("Version bump", "Tagging", "Rollback"))
    run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}## Releasing\n\n{body}"}))
    assert repo.read(CLAUDE_MD) == PREAMBLE + RELEASE_STUB.replace("`.\n", "` (Version bump, Tagging, Rollback).\n")
    assert repo.read(RELEASE_SKILL).endswith(f"---\n\n# Releasing\n\n{body}")
    assert repo.run_json("slim")["moves"] == []
    assert "has no text to move" in repo.run("slim", "--section", "Releasing", expected_status=2).stderr


def test_existing_index_section_is_not_changed(repo):
    index = (
        "## Read when needed\n\n<!-- ctxlint: index -->\n\n"
        f"- Before any task that involves Releasing, read `{RELEASE_SKILL}`.\n"
    )
    remaining_text = f"{PREAMBLE}{index}\n## API endpoints\n\n"
    skill = add_front_matter("name: releasing\ndescription: Releases the shop.", EXTRACTED_RELEASE)
    repo.write({CLAUDE_MD: remaining_text + make_endpoint_table(40), RELEASE_SKILL: skill})
    assert get_moved_headings(run_slim_write(repo)) == ["API endpoints"]
    assert repo.read(CLAUDE_MD) == f"{remaining_text}Before you work on this, read `docs/agents/api-endpoints.md`.\n"
    assert repo.get_rule_ids() == []
    assert "is the index" in repo.run("slim", "--section", "Read when needed", expected_status=2).stderr


@pytest.mark.parametrize(("real_path", "symlink_path"), [("AGENTS.md", CLAUDE_MD), (CLAUDE_MD, "AGENTS.md")])
def test_symlinked_memory_file_is_edited_at_its_target(repo, real_path, symlink_path):
    run_slim_write(repo.write({real_path: PREAMBLE + RELEASE_SECTION, symlink_path: Path(real_path)}))
    assert (repo.path / symlink_path).is_symlink() and repo.read(real_path) == PREAMBLE + RELEASE_STUB


def test_pointer_is_written_to_agents_md_when_claude_md_only_imports_it(repo):
    run_slim_write(repo.write({CLAUDE_MD: "@AGENTS.md\n", "AGENTS.md": PREAMBLE + RELEASE_SECTION}))
    assert (repo.read(CLAUDE_MD), repo.read("AGENTS.md")) == (
        "@AGENTS.md\n",
        PREAMBLE + RELEASE_STUB,
    )


def test_section_with_generic_heading_is_named_after_file_title(repo):
    repo.write(
        {
            CLAUDE_MD: PREAMBLE,
            ".claude/rules/zebra.md": f"# Zebracache\n\nOur store.\n\n## Advanced features\n\n{NUMBERED_STEPS}",
        }
    )
    (move,) = run_slim_write(repo, "--section", "Advanced features")["moves"]
    assert move["name"] == "zebracache-advanced-features"
    assert "\n# Zebracache: Advanced features\n" in repo.read(move["target"])
    assert f"read `{move['target']}`" in repo.read(".claude/rules/zebra.md")


def test_untranslatable_chinese_heading_is_used_as_doc_file_name(repo):
    repo.write({CLAUDE_MD: f"# 商店\n\n## 回测框架\n\n{NUMBERED_STEPS}"})
    assert (
        run_slim_write(repo, "--section", "回测框架", "--to", "doc")["moves"][0]["target"] == "docs/agents/回测框架.md"
    )


def test_at_path_in_heading_does_not_become_import_in_pointer(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Releasing `@notes.md` --- <b>\n\n{NUMBERED_STEPS}", "notes.md": "NOTES"})
    assert (
        len(run_slim_write(repo)["moves"]) == 1 and "NOTES" not in repo.get_shown_text() and repo.get_rule_ids() == []
    )


@pytest.mark.parametrize("ending", ["```sh\nmake\n", "<!-- to do\n"])
def test_pointer_stays_before_section_with_unclosed_fence_or_comment(repo, ending):
    run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n## Commands\n\n{ending}"}))
    assert repo.read(CLAUDE_MD) == f"{PREAMBLE}{RELEASE_STUB}\n## Commands\n\n{ending}"


def test_chinese_section_in_english_file_gets_english_pointer(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{NUMBERED_STEPS * 3}\n## 历史背景\n\n{make_lines(3, '第 {} 年的旧事。')}"})
    (move,) = run_slim_write(repo, "--section", "历史背景")["moves"]
    assert repo.read(CLAUDE_MD).endswith(f", read `{move['target']}`.\n")


@pytest.mark.parametrize(
    ("sentence", "expected_pointer"),
    [
        ("这个服务会对第 {} 项数据进行测试。", "处理相关任务前，先阅读 `docs/agents/zeta.md`。"),
        ("這個服務會對第 {} 項資料進行測試。", "處理相關任務前，先閱讀 `docs/agents/zeta.md`。"),
        (
            "O pedido {} não é enviado para o cliente sem uma confirmação.",
            "Antes de trabalhar nisto, leia `docs/agents/zeta.md`.",
        ),
        ("Tarkista vaihe {} ja kirjaa tulos muistiin.", "Before you work on this, read `docs/agents/zeta.md`."),
    ],
    ids=["simplified-chinese", "traditional-chinese", "portuguese", "uncertain"],
)
def test_pointer_is_in_language_of_file_or_in_english(repo, sentence, expected_pointer):
    repo.write({CLAUDE_MD: f"# Shop\n\n## Zeta\n\n{make_lines(20, sentence)}"})
    run_slim_write(repo, "--section", "Zeta", "--to", "doc")
    assert repo.read(CLAUDE_MD) == f"# Shop\n\n## Zeta\n\n{expected_pointer}\n"
    assert "has no text to move" in repo.run("slim", "--section", "Zeta", expected_status=2).stderr


def test_slim_runs_with_utf8_mode_disabled_in_an_ascii_locale(repo):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    report = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION}).run_json("slim", env=env)
    assert [move["heading"] for move in report["moves"]] == ["Releasing"]
