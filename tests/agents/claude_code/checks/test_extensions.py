"""The findings and their severities for skills, commands, subagents, hooks and marketplaces."""

import needs
import pytest
from support import AGENT, SETTINGS, SKILL, add_front_matter, make_lines, make_random_text

COMMAND = ".claude/commands/ship.md"
MARKETPLACE_MANIFEST = ".claude-plugin/marketplace.json"
PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
HOOKS = [{"hooks": [{"type": "command", "command": "true"}]}]
VALID_SKILL = add_front_matter("description: Ships.")


def check_files(repo, files, *arguments):
    return repo.write(files).run_json("check", *arguments)["findings"]


def get_rules_and_severities(repo, files):
    return [(finding["rule"], finding["severity"]) for finding in check_files(repo, files)]


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        (SKILL, "# Notes\n\nShip.", "warning"),
        (SKILL, "\ufeff# 发布\r\n\r\n先打标签。", "warning"),
        (SKILL, add_front_matter("name: ship\nversion: 1description: Ships.", "Ships the app."), "warning"),
        (SKILL, add_front_matter('description: "TODO: fill in"'), "warning"),
        (COMMAND, add_front_matter("description: [Ships the app]", "Ships the app."), "warning"),
        (SKILL, "Ships the app to staging.", "info"),
        (COMMAND, "# Ship Command\n\nGo.", "info"),
        (COMMAND, "# Ship a release to staging\n\nGo.", None),
        (SKILL, add_front_matter("description: Todo lists."), None),
        (SKILL, add_front_matter("when_to_use: On a release.", "# Notes"), None),
        (SKILL, add_front_matter("disable-model-invocation: true", "# Notes"), None),
    ],
)
def test_missing_description_has_the_expected_severity(repo, path, text, severity):
    assert get_rules_and_severities(repo, {path: text}) == ([("missing-description", severity)] if severity else [])


@pytest.mark.parametrize(
    ("fields", "body", "severity"),
    [
        ("argument-hint: <a> <b>", "```sh\nawk -F'|' -v n=\"$n\" \\\n  '{ print $1 }' a\n```", "warning"),
        ("", "Run `awk '{ print $0 }' a`.", "warning"),
        ("", 'Ship $ARGUMENTS.\n\n```bash\nsay() {\n  echo "$1"\n}\n```', "warning"),
        ("argument-hint: <env>", '```bash\ncd "$(dirname "$0")"\n```', "warning"),
        ("argument-hint: <env>", "```sh\nawk '{ print $1 }'\n```", "info"),
        ("argument-hint: <name of the target>", "```sh\nawk '{ print $1 }'\n```", "info"),
        ("argument-hint: [name of the target]", "```sh\nawk '{ print $1 }'\n```", "info"),
        ("", "```sh\nawk '{ print $1 }'\n```", "info"),
        ("", '```sh\necho "$1"\n```', "info"),
        ("argument-hint: <env>", "```sh\ndeploy $0\n```", None),
        ("", "Deploy to $0.\n\n```sh\ndeploy $0\n```", None),
        ("", "```sh\nawk '{ print \\$1, $(2) }'; echo ${1} costs $1.50 or $1,000\n```", None),
        ("", "```sql\nSELECT $1\n```", None),
    ],
)
def test_replaced_argument_has_the_expected_severity(repo, fields, body, severity):
    files = {SKILL: add_front_matter(f"description: Ships.\n{fields}", body)}
    assert get_rules_and_severities(repo, files) == ([("replaced-argument", severity)] if severity else [])


def test_replaced_arguments_are_reported_once_on_the_first_line(repo):
    body = "Text.\n\n```sh\nls\nawk '{ print $1 }'\nawk '{ print $2 }'\n```\n"
    [finding] = check_files(repo, {SKILL: add_front_matter("description: Ships.", body).replace("\n", "\r\n")})
    assert finding["line"] == 8 and "`\\$1`. Do the same for 1 more occurrence" in finding["message"]


@pytest.mark.parametrize(
    ("files", "severity", "expected_text"),
    [
        ({SETTINGS: {"hooks": {"session_start": HOOKS, "Stop": HOOKS}}}, "warning", "`SessionStart` for"),
        ({SETTINGS: {"hooks": {"PreCommit": "make", "x": HOOKS}}}, "warning", "`PreToolUse` for `PreCommit`, which"),
        ({SETTINGS: {"hooks": {"_comment": "Ours."}}}, "info", "`_comment`"),
        (
            {PLUGIN_MANIFEST: {"name": "k"}, "hooks/hooks.json": {"hooks": {"PostToolsUse": HOOKS}}},
            "warning",
            "`PostToolUse`",
        ),
        (
            {PLUGIN_MANIFEST: {"name": "k"}, "hooks/hooks.json": {"hooks": {"BeforeModel": HOOKS}}},
            "info",
            "`BeforeModel`",
        ),
        ({PLUGIN_MANIFEST: {"name": "k", "hooks": {"hooks": {"Stop": HOOKS}}}}, "warning", "directly under"),
        ({SKILL: add_front_matter(f"description: Ships.\nhooks:\n  stop: {HOOKS}")}, "warning", "`Stop` for `stop`"),
        ({AGENT: add_front_matter("name: a\ndescription: Helps.\nhooks:\n  pre: echo\n  1: x")}, "info", "`pre`"),
    ],
)
def test_unknown_hook_event_has_the_expected_severity_and_message(repo, files, severity, expected_text):
    [finding] = check_files(repo, files)
    assert (finding["rule"], finding["severity"]) == ("unknown-hook-event", severity) and expected_text in finding[
        "message"
    ]


def make_marketplace(*entries, **fields):
    return {MARKETPLACE_MANIFEST: {"name": "m", "owner": {"name": "o"}, "plugins": list(entries), **fields}}


@pytest.mark.parametrize(
    ("files", "expected_fragments"),
    [
        ({MARKETPLACE_MANIFEST: {"plugins": [{"name": "a"}]}}, ["`name`", "owner"]),
        (make_marketplace(name="my market"), ["`name`"]),
        (make_marketplace(plugins={}), ["`plugins`"]),
        (make_marketplace(metadata={"version": 1}), ["in `metadata`, `version`"]),
        (make_marketplace({"name": "a", "source": "a"}, {"name": "b", "source": "b"}), ["plugins `a`, `b`"]),
        (make_marketplace({"name": "a", "source": "./gone"}), ["not in the repository"]),
    ],
)
def test_invalid_marketplace_is_one_finding(repo, files, expected_fragments):
    [finding] = check_files(repo, files)
    assert finding["rule"] == "invalid-plugin" and all(
        fragment in finding["message"] for fragment in expected_fragments
    )


def test_gitignored_plugin_source_is_not_reported_as_missing(repo):
    assert check_files(repo, make_marketplace({"name": "a", "source": "./dist/a"}) | {".gitignore": "dist/\n"}) == []


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (
            {AGENT: add_front_matter("description: Fix #1\nallowed-tools: Read\nhooks: {x: 1}", "```\nopen")},
            "invalid-front-matter",
        ),
        ({AGENT: add_front_matter("Name: helper\ndescription: Helps.")}, "invalid-front-matter"),
        ({AGENT: add_front_matter("description: a --- b\nname: helper")}, "invalid-front-matter"),
        ({AGENT: add_front_matter("name: a\ndescription: Helps.").encode("utf-16")}, "unreadable-file"),
        ({SKILL: VALID_SKILL, COMMAND: add_front_matter("description: Fix #1\nwhen-to-use: Now.")}, "name-clash"),
        ({SKILL: "\n" + VALID_SKILL}, "invalid-front-matter"),
        ({SETTINGS: {"model": 1, "hooks": {"stop": HOOKS}}}, "invalid-settings"),
    ],
)
def test_skipped_file_has_only_the_finding_that_explains_the_skip(repo, files, rule):
    assert [name for name, _ in get_rules_and_severities(repo, files)] == [rule]


@pytest.mark.parametrize(
    ("text", "advice"),
    [("Use for 'show parcel'. ", "trigger phrase"), ("<example>Ship</example> ", "example dialogues")],
)
def test_long_description_advice_names_the_cause_of_the_length(repo, text, advice):
    [finding] = check_files(repo, {AGENT: add_front_matter(f"name: a\ndescription: {text * 80}")})
    assert finding["severity"] == "warning" and advice in finding["message"]


def test_description_slightly_over_the_limit_is_info_unless_the_limit_is_configured(repo):
    assert get_rules_and_severities(repo, {AGENT: add_front_matter("name: a\ndescription: " + "word " * 330)}) == [
        ("long-description", "info")
    ]
    assert get_rules_and_severities(repo, {".ctxlint.yaml": "rules: {long-description: 300}"}) == [
        ("long-description", "warning")
    ]


@pytest.mark.parametrize(
    "body", [make_random_text(9000), "鑫燚" * 1500, make_lines(450)], ids=["random", "chinese", "prose"]
)
def test_long_skill_body_is_reported_at_any_token_density(repo, body):
    [finding] = check_files(repo, {SKILL: add_front_matter("description: Ships.", body)})
    assert "are kept after compaction" in finding["message"]


def test_misplaced_user_scope_files_are_reported_only_with_user_flag(repo):
    misplaced_paths = ["claude.md", "mcp.json", "rules/a.mdc", "skills/a.md", "skills/b/skill.md"]
    files = {f"~/.claude/{path}": VALID_SKILL for path in [*misplaced_paths, "skills/synced/x/y/SKILL.md"]}
    assert check_files(repo, files) == []
    findings = {finding["path"]: finding for finding in check_files(repo, {}, "--user")}
    loaded_paths = ["claude.md", "skills/b/skill.md"] if needs.IS_CASE_INSENSITIVE else []
    assert sorted(findings) == [f"~/.claude/{path}" for path in misplaced_paths if path not in loaded_paths]
    assert needs.IS_CASE_INSENSITIVE or "case-sensitive on Linux" in findings["~/.claude/claude.md"]["message"]
    assert not any(finding["fixable"] for finding in findings.values())


@pytest.mark.parametrize("existing_files", [{}, {SKILL: VALID_SKILL}])
def test_suggested_symlink_command_loads_skills_of_another_agent(repo, existing_files):
    [finding] = check_files(
        repo, {".agents/skills/pack/SKILL.md": add_front_matter("description: Packs."), **existing_files}
    )
    repo.call("sh", "-c", finding["message"].split("`")[1], check=True)
    assert check_files(repo, {}) == [] and "Packs." in repo.get_shown_text()
