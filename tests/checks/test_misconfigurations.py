"""Each misconfiguration is reported by the expected rule on the expected file, and its fixed version is not."""

from pathlib import Path

import pytest
from support import AGENT, RULE, SETTINGS, SKILL, Repo, add_front_matter, make_lines

CLAUDE_MD = "CLAUDE.md"
COMMAND = ".claude/commands/go.md"
MCP_CONFIG = ".mcp.json"
PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
OUTPUT_STYLE = ".claude/output-styles/terse.md"
SOURCE_FILES = {"src/a.ts": "", "src/a.test.ts": "", "lib/b.ts": "", "app/[id]/page.ts": ""}
DOC_FILES = {"a.md": "Notes."}
SERVER = {"command": "db-mcp"}
VALID_SKILL = add_front_matter("description: Ships.")
VALID_AGENT = add_front_matter("name: helper\ndescription: Helps.")


def make_edit_case(rule, path, invalid, valid, other_files=None):
    """Return a case in which `path` has the content `invalid`, and the fix replaces it with `valid`."""
    return rule, path, {**(other_files or {}), path: invalid}, {**(other_files or {}), path: valid}


def make_move_case(rule, path, correct_path, text):
    return rule, path, {path: text}, {correct_path: text}


def make_import_case(invalid, valid, other_files=DOC_FILES):
    return make_edit_case("broken-import", CLAUDE_MD, invalid, valid, other_files=other_files)


def make_rule_case(rule, invalid, valid="paths: /src/**", **options):
    return make_edit_case(rule, RULE, add_front_matter(invalid), add_front_matter(valid), **options)


def make_skill_case(rule, invalid, valid="description: Ships."):
    return make_edit_case(rule, SKILL, add_front_matter(invalid), add_front_matter(valid))


def make_settings_case(rule, invalid, valid, other_files=None):
    return make_edit_case(rule, SETTINGS, invalid, valid, other_files=other_files or {})


def make_server_case(invalid, valid=SERVER):
    return make_edit_case("mcp-config", MCP_CONFIG, {"mcpServers": {"db": invalid}}, {"mcpServers": {"db": valid}})


def make_hook_settings(command):
    return {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}


IMPORT_CHAIN = {CLAUDE_MD: "@h1.md", **{f"h{depth}.md": f"@h{depth + 1}.md" for depth in range(1, 5)}, "h5.md": "Deep."}
# Each case is a rule id, the path of its finding, the misconfigured files and the fixed files.
CASES = [
    make_import_case("See @package.json.", "See @package.json now.", {"package.json": "{}"}),
    make_import_case("See @README, then go.", "See @README then go.", {"README": "Notes."}),
    *(
        make_import_case(text, "See @a.md")
        for text in ("(@a.md)", '"@a.md"', "请看@a.md。", "看 @a.md。", "@import a.md", "@/a.md", "@b.md", "@A.md")
    ),
    make_import_case("@文档.md", "@./文档.md", {"文档.md": "说明"}),
    make_import_case("<important>\n@a.md\n</important>", "<important>\n\n@a.md\n\n</important>"),
    make_import_case("Text.\n\n    @a.md", "Text.\n\n@a.md"),
    *(
        make_import_case(f"@{name}", f"`{name}`", {name: "x"})
        for name in ("schema.prisma", "a.mdx", "a.mdc", ".env.example")
    ),
    *(
        make_import_case(text, "@docs/a.md", {"docs/a.md": "Notes."})
        for text in ("@docs/", "@docs/*.md", "@docs\\a.md")
    ),
    make_import_case("@a b.md", "@a\\ b.md", {"a b.md": "Notes."}),
    make_edit_case("broken-import", RULE, "@docs/a.md", "@../../docs/a.md", other_files={"docs/a.md": "Notes."}),
    ("broken-import", "h4.md", IMPORT_CHAIN, {**IMPORT_CHAIN, CLAUDE_MD: "@h2.md"}),
    make_edit_case("accidental-load", CLAUDE_MD, "@a.md#part", "@a.md", other_files=DOC_FILES),
    make_edit_case(
        "accidental-load", CLAUDE_MD, "- run `cat @big.json now`", "- run `@big.json`", other_files={"big.json": "{}"}
    ),
    make_edit_case("secret-in-context", CLAUDE_MD, "@.env", "`@.env`", other_files={".gitignore": ".env\n"}),
    (
        "accidental-load",
        RULE,
        {RULE: add_front_matter("paths: /src/**", "@../../a.md"), **DOC_FILES},
        {RULE: add_front_matter("paths: /src/**", "@../../a.md"), "a.md": add_front_matter("paths: /src/**")},
    ),
    (
        "ignored-scope",
        RULE,
        {CLAUDE_MD: f"@{RULE}", RULE: add_front_matter("paths: /src/**")},
        {RULE: add_front_matter("paths: /src/**")},
    ),
    make_edit_case("ignored-scope", CLAUDE_MD, add_front_matter("paths: /src/**"), "Body."),
    (
        "ignored-agents-md",
        "AGENTS.md",
        {CLAUDE_MD: "Be brief.", "AGENTS.md": "Use pnpm."},
        {CLAUDE_MD: "@AGENTS.md", "AGENTS.md": "Use pnpm."},
    ),
    (
        "ignored-agents-md",
        "src/AGENTS.md",
        {CLAUDE_MD: "Be brief.", "src/AGENTS.md": "Use pnpm."},
        {CLAUDE_MD: "Be brief.", "src/AGENTS.md": "Use pnpm.", "src/CLAUDE.md": "@AGENTS.md"},
    ),
    make_settings_case(
        "ignored-setting", {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md"}}}}, {}
    ),
    make_move_case("ignored-file", "claude.md", CLAUDE_MD, "Be brief."),
    make_move_case("ignored-file", ".claude/CLAUDE.local.md", CLAUDE_MD, "Be brief."),
    make_move_case("ignored-file", ".claude/rules/api.mdc", RULE, "Be brief."),
    make_move_case("accidental-load", ".claude/rules/README.md", "docs/README.md", "About the rules."),
    ("unreadable-file", RULE, {RULE: Path("../../../shared.md"), "../shared.md": "Shared."}, {RULE: "Shared."}),
    *(
        make_rule_case("ignored-scope", text)
        for text in ("globs: src/**", "applyTo: src/**", "path: src/**", "paths: []", 'paths: "**"', "paths:src/*")
    ),
    make_rule_case("invalid-front-matter", "paths:\n  - **/*.ts", 'paths:\n  - "**/*.ts"'),
    make_edit_case(
        "invalid-front-matter", RULE, "\n" + add_front_matter("paths: /src/**"), add_front_matter("paths: /src/**")
    ),
    *(
        make_rule_case("path-pattern", text)
        for text in ("paths: ./src/**", "paths: [**/*.ts]", "paths: src/* lib/*", "paths: ../src/**")
    ),
    make_rule_case("path-pattern", 'paths: "app/[id]/*"', "paths: 'app/\\[id\\]/*'"),
    make_rule_case("path-pattern", "paths: src/**", other_files={"pkg/src/c.ts": ""}),
    make_rule_case("path-pattern", 'paths: ["src/**", "!*.test.ts"]', 'paths: ["src/**/*.ts", "!*.test.ts"]'),
    make_edit_case(
        "lost-text", CLAUDE_MD, "---\n# Rules\n\nBe brief.\n\n---\nMore.", "# Rules\n\nBe brief.\n\n---\nMore."
    ),
    make_edit_case(
        "lost-text", "a.yaml", "---\na: 1\n---\nb: 2\n", "a: 1\n---\nb: 2\n", other_files={CLAUDE_MD: "@a.yaml"}
    ),
    make_edit_case("visible-comment", CLAUDE_MD, "- one\n  <!-- a private note -->", "- one\n<!-- a private note -->"),
    make_edit_case(
        "visible-comment", CLAUDE_MD, "\ufeff<!-- a private note -->\nText.", "<!-- a private note -->\nText."
    ),
    make_edit_case("unclosed-block", CLAUDE_MD, "```sh\nmake\n\nText.\n\n```js\nx\n```\n\nMore.", "```sh\nmake\n```"),
    make_edit_case("unreadable-file", CLAUDE_MD, "Be brief.".encode("utf-16"), "Be brief."),
    make_edit_case("lost-text", "src/CLAUDE.md", make_lines(60, "x" * 700 + "{}"), "Short."),
    *(
        make_settings_case(
            "ignored-setting", {"claudeMdExcludes": [invalid]}, {"claudeMdExcludes": ["**/vendor/CLAUDE.md"]}
        )
        for invalid in ("vendor/CLAUDE.md", "!keep.md")
    ),
    make_settings_case(
        "ignored-setting",
        {"permissions": {"deny": ["Read(**/*.md)"]}},
        {"permissions": {"deny": ["Read(secrets/**)"]}},
        {CLAUDE_MD: "Be brief."},
    ),
    (
        "listing-budget",
        SKILL,
        {SKILL: VALID_SKILL, SETTINGS: {"skillListingBudgetFraction": 0.001}},
        {SKILL: VALID_SKILL},
    ),
    make_skill_case("lost-text", "description: " + "<a> " * 200),
    *(
        make_move_case("ignored-file", path, SKILL, VALID_SKILL)
        for path in (
            ".claude/skills/ship.md",
            ".claude/skills/group/ship/SKILL.md",
            ".claude/skills/ship/skill.md",
            ".agents/skills/ship/SKILL.md",
        )
    ),
    *(
        make_edit_case("invalid-front-matter", SKILL, prefix + VALID_SKILL, VALID_SKILL)
        for prefix in ("\n", "<!-- note -->\n")
    ),
    make_edit_case("invalid-front-matter", AGENT, "\n" + VALID_AGENT, VALID_AGENT),
    make_skill_case("invalid-front-matter", 'description: "Quoted" then text'),
    make_skill_case(
        "invalid-front-matter",
        "description: >\n  Ships.\nargument-hint: [a] [b]",
        'description: >\n  Ships.\nargument-hint: "[a] [b]"',
    ),
    make_edit_case(
        "invalid-front-matter",
        SKILL,
        add_front_matter("description: [WIP] Ships.").replace("\n", "\r\n"),
        add_front_matter("description: [WIP] Ships."),
    ),
    make_skill_case("lost-text", "description: Fix #12 first", 'description: "Fix #12 first"'),
    make_skill_case("lost-text", "description: a --- b"),
    *(
        make_skill_case("ignored-field", f"description: Ships.\n{field}")
        for field in ("when-to-use: Often.", "disable_model_invocation: true")
    ),
    make_skill_case("ignored-field", "Description: Ships."),
    make_skill_case("ignored-scope", "description: Ships.\nglobs: src/**", "description: Ships.\npaths: /src/**"),
    make_skill_case("path-pattern", "description: Ships.\npaths: ./src/**", "description: Ships.\npaths: /src/**"),
    make_settings_case(
        "ignored-setting",
        {"permissions": {"deny": ["Skill(ship)"]}},
        {"skillOverrides": {"ship": "off"}},
        {SKILL: VALID_SKILL},
    ),
    *(
        make_edit_case(
            "ignored-scope",
            path,
            add_front_matter("description: Goes.\npaths: /src/**"),
            VALID_SKILL,
            other_files={PLUGIN_MANIFEST: {"name": "kit"}},
        )
        for path in (COMMAND, f"src/{SKILL}", "skills/a/SKILL.md")
    ),
    make_move_case("accidental-load", ".claude/commands/README.md", "docs/README.md", "命令一览，按用途分组。" * 12),
    (
        "name-clash",
        ".claude/commands/ship.md",
        {SKILL: VALID_SKILL, ".claude/commands/ship.md": "Go."},
        {SKILL: VALID_SKILL, COMMAND: "Go."},
    ),
    make_settings_case(
        "ignored-setting",
        {"skillOverrides": {"send": "off"}},
        {"skillOverrides": {"ship": "off"}},
        {SKILL: add_front_matter("name: send\ndescription: Ships.")},
    ),
    make_settings_case(
        "ignored-setting",
        {"enabledPlugins": {"kit@acme": True}, "skillOverrides": {"kit:a": "off"}},
        {"enabledPlugins": {"kit@acme": False}},
    ),
    *(
        make_settings_case("invalid-settings", invalid, {})
        for invalid in (
            {"skillOverrides": {"a": "disabled"}},
            {"disableWorkflows": "true"},
            '{"model": "opus",}',
            "null",
            {"permissions": []},
        )
    ),
    *(
        make_settings_case("invalid-settings", {key: invalid}, {key: valid})
        for key, invalid, valid in (
            ("permissions", {"disableBypassPermissionsMode": True}, {"disableBypassPermissionsMode": "disable"}),
            ("sandbox", {"network": {"allowedDomains": "a.com"}}, {"network": {"allowedDomains": ["a.com"]}}),
            ("worktree", {"baseRef": "main"}, {"baseRef": "head"}),
            ("spinnerVerbs", {"verbs": ["Baking"]}, {"mode": "append", "verbs": ["Baking"]}),
            ("enabledMcpjsonServers", True, []),
        )
    ),
    make_settings_case(
        "costly-setting", {"disableBundledSkills": True}, {"disableBundledSkills": True, "disableWorkflows": True}
    ),
    *(
        make_edit_case("invalid-front-matter", AGENT, add_front_matter(invalid), VALID_AGENT)
        for invalid in (
            "name: helper",
            "description: Helps.",
            ("name: helper\ndescription: Helps. Examples:\n<example>\nx\n</example>"),
        )
    ),
    make_edit_case(
        "long-description",
        AGENT,
        add_front_matter("name: helper\ndescription: " + "Helps with one more case. " * 80),
        VALID_AGENT,
    ),
    *(
        make_edit_case(
            "ignored-field", AGENT, add_front_matter(f"name: helper\ndescription: Helps.\n{invalid}"), VALID_AGENT
        )
        for invalid in ("allowed-tools: Read", "tools: []")
    ),
    make_settings_case(
        "ignored-setting",
        {"outputStyle": "terse"},
        {"outputStyle": "Short"},
        {OUTPUT_STYLE: add_front_matter("name: Short")},
    ),
    (
        "lost-text",
        SETTINGS,
        {SETTINGS: make_hook_settings("cat a.md"), "a.md": "x " * 6000},
        {SETTINGS: make_hook_settings("cat a.md"), **DOC_FILES},
    ),
    make_settings_case("mcp-config", {"mcpServers": {"db": SERVER}}, {}),
    make_move_case("mcp-config", ".claude/mcp.json", MCP_CONFIG, {"mcpServers": {"db": SERVER}}),
    make_edit_case("mcp-config", MCP_CONFIG, {"servers": {"db": SERVER}}, {"mcpServers": {"db": SERVER}}),
    *(
        make_server_case(invalid)
        for invalid in (
            {**SERVER, "disabled": True},
            {**SERVER, "alwaysLoad": "true"},
            {"url": "https://example.com"},
            None,
        )
    ),
    *(
        make_server_case({**SERVER, "args": [invalid]}, {**SERVER, "args": ["${URL}"]})
        for invalid in ("$URL", "${env:URL}")
    ),
    *(
        make_settings_case("costly-setting", invalid, {})
        for invalid in (
            {"env": {"ENABLE_TOOL_SEARCH": "auto"}},
            {"env": {"ENABLE_TOOL_SEARCH": "false"}},
            {"permissions": {"deny": ["ToolSearch"]}},
        )
    ),
    make_edit_case(
        "invalid-plugin", "skills/a/SKILL.md", "# Ships", VALID_SKILL, other_files={PLUGIN_MANIFEST: {"name": "kit"}}
    ),
    make_edit_case(
        "invalid-plugin", PLUGIN_MANIFEST, {"name": "kit", "skills": "more"}, {"name": "kit", "skills": "./more"}
    ),
]


@pytest.mark.parametrize(("rule", "path", "invalid", "valid"), CASES, ids=[case[0] for case in CASES])
def test_misconfiguration_is_reported_and_its_fixed_version_is_not(tmp_path, rule, path, invalid, valid):
    findings = Repo(tmp_path, "bad").write(SOURCE_FILES | invalid).get_findings()
    assert (rule, path) in {(finding["rule"], finding["path"]) for finding in findings}
    assert Repo(tmp_path, "good").write(SOURCE_FILES | valid).get_findings() == []


def test_import_from_above_the_working_directory_is_reported(repo):
    repo.write({CLAUDE_MD: "@AGENTS.md", "AGENTS.md": "Use pnpm.", "pkg/a.ts": ""})
    assert "broken-import" in repo.get_rule_ids("pkg")
    assert repo.get_rule_ids() == []


def test_user_scope_files_that_override_project_files_are_reported_only_with_user_flag(repo):
    repo.write({"AGENTS.md": "Use pnpm.", "CLAUDE.local.md": "Mine.", SKILL: VALID_SKILL, f"~/{SKILL}": VALID_SKILL})
    assert repo.get_rule_ids("--user") == ["ignored-agents-md", "name-clash"]
    assert repo.get_rule_ids() == []


def test_listing_budget_finding_names_the_truncated_skills(repo):
    repo.write(
        {
            f".claude/skills/{name}/SKILL.md": add_front_matter("description: " + "word " * 120)
            for name in ("one", "three", "two")
        }
    )
    (finding,) = repo.get_findings("--model", "claude-sonnet-4-6")
    assert "truncates the description of one, three, two to " in finding["message"]
    assert repo.get_findings() == []


def test_truncated_auto_memory_is_reported(repo):
    repo.write({"~/.claude/settings.json": {"autoMemoryDirectory": "~/notes"}, "~/notes/MEMORY.md": make_lines(230)})
    assert [(finding["rule"], finding["path"], finding["line"]) for finding in repo.get_findings("--user")] == [
        ("lost-text", "~/notes/MEMORY.md", 201)
    ]
