"""Inputs that cause false positives in other linters are not reported, while a real defect next to them is."""

from pathlib import Path

import pytest
from support import AGENT, RULE, SETTINGS, SKILL, add_front_matter, make_lines, make_random_text

FILES = {
    **dict.fromkeys(
        ["src/app.py", "src/pay/billing.py", "app/settings.py", "web/pages/a.js", "pkg/shop/lib/tax.py"], ""
    ),
    **dict.fromkeys(["docs/guide.md", "docs/my notes.md", "docs/a.md", "pkg/fixtures/a.json", "bin/check.sh"], "Text."),
    ".gitignore": "dist/\n.env\nsrc/generated/\n",
    "package.json": {"scripts": {"test": "x"}},
    "web/package.json": {"scripts": {"e2e": "x"}},
    "Makefile": "build test:\n\ttrue\n",
}
STALE_SECTION = "\n\n# Money\n\nTax is in `src/billing.py`.\n"


@pytest.mark.parametrize(
    "text",
    [
        "Mind read/write, CI/CD and plan/do/check.",
        "See `origin/main`, `text/html`, `acme/widgets`, `@acme/ui`, `/api/orders` and `/compact`.",
        "We use Node.js, `os.path`, example.com and v1.2.",
        "See `src/<name>/view.py`, `src/NNN_add.sql`, `${OUT}/a.js` and `path/to/file`.",
        "See `fixtures/*.json` and `src/*.py`.",
        "```\nweb/\n  pages/\n  src/gone.py\n```",
        "See `dist/app.js`, `.env`, `src/generated/api.py` and `.claude/settings.local.json`.",
        "See `~/.aws/config`, `/etc/hosts`, `../sibling/x.md` and [x](../sibling/x.md).",
        "See `lib/tax.py` and `settings.py`.",
        "See `src/app.py:40`, `src/app.py::test_tax`, [g](docs/guide.md#setup) and src/app.py。",
        "See [x](docs/my%20notes.md), [y](<docs/my notes.md>) and [z](https://example.com/docs/b.md).",
        "Never create `src/setup.py`. The job writes `docs/report.md`.",
        "不要创建 `src/setup.py`。",
        "<!-- ctxlint: disable-next stale-reference -- on another branch -->\nSee `src/gone.py`.",
        "Run `cd web && npm run e2e`, `pnpm -F web e2e` and `make test`. We make sure of it.",
        "Mail ops@example.com, or ask @alice about @Override and @acme/ui.",
        "Use `@docs/a.md`.\n\n```\n@docs/a.md\n```\n\n<!-- @docs/a.md -->",
        "See @docs/a.md, **@docs/guide.md**, @./docs/a.md and @Makefile too.",
        "See @~/.claude/mine.md and @CLAUDE.local.md",
        "````\n```\ninner\n```\n````\n\n~~~\nx\n~~~\n\n- item\n  ```\n  x\n  ```",
    ],
)
def test_path_like_text_is_not_reported_next_to_a_stale_path(repo, text):
    (finding,) = repo.write(FILES | {"CLAUDE.md": text + STALE_SECTION}).get_findings()
    assert finding["message"] == "`src/billing.py` does not exist. If it was moved or deleted, update this line."


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("See `Docs/a.md`.", "Docs/a.md"),
        ("See [the guide](guides/guide.md).", "guides/guide.md"),
        ("参见 `src/app.ts`。", "src/app.ts"),
        ("See `old/tax.py`.", "old/tax.py"),
        ("Run `npm run tests`.", "npm run tests"),
        ("```sh\nmake biuld\n```", "make biuld"),
        ("```sh\n./bin/checks.sh --all\n```", "./bin/checks.sh"),
    ],
)
def test_missing_path_or_command_is_reported(repo, text, reference):
    (finding,) = repo.write(FILES | {"CLAUDE.md": text}).get_findings()
    assert finding["message"].startswith(f"`{reference}`")


def test_paths_resolve_from_file_directory_and_root_and_submodule_paths_are_skipped(repo):
    repo.write(FILES | {"pkg/shop/CLAUDE.md": "See `lib/tax.py`, `src/app.py`, `third_party/lib/a.c`." + STALE_SECTION})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},third_party/lib")
    (repo.path / "third_party/lib").mkdir(parents=True)
    assert [finding["line"] for finding in repo.get_findings()] == [5]


def test_skill_references_are_checked_only_inside_the_skill_directory(repo):
    body = "Open `src/main.rs`.\n\nRead [this](references/gone.md) and `references/here.md`.\n"
    repo.write(
        FILES
        | {SKILL: add_front_matter("description: Ships.", body), ".claude/skills/ship/references/here.md": "Text."}
    )
    assert [finding["message"].split("`")[1] for finding in repo.get_findings()] == ["references/gone.md"]


def test_missing_hook_script_is_reported_and_command_flags_are_not(repo):
    commands = ['"$CLAUDE_PROJECT_DIR"/bin/check.sh', "cmd //c ver", '"$CLAUDE_PROJECT_DIR"/bin/gone.sh']
    repo.write(
        FILES
        | {
            SETTINGS: {
                "hooks": {"Stop": [{"hooks": [{"type": "command", "command": command} for command in commands]}]}
            }
        }
    )
    assert [finding["message"].split("`")[1] for finding in repo.get_findings()] == ["bin/gone.sh"]


@pytest.mark.parametrize(
    "files",
    [
        {SKILL: add_front_matter("description: Use when: deploying\nargument-hint: [env] [tag]")},
        {SKILL: "\ufeff" + add_front_matter("description: >\n  Ships.\n  Often.").replace("\n", "\r\n")},
        {
            AGENT: add_front_matter(
                "name: helper\ndescription: Helps <example>x</example>\ntools: Read, Grep\nmodel: claude-opus-7"
            )
        },
        {
            SKILL: add_front_matter(
                "description: Ships.  # shorten\n2026: x\non: y\nversion: 1.0\neffort: low\nuser-invocable: false"
            )
        },
        {
            SKILL: add_front_matter("a: &a [*a]\ndescription: Ships."),
            RULE: add_front_matter("x: 1"),
            ".claude/commands/list.md": add_front_matter("- a\n- b"),
        },
        {
            SKILL: "Ships the app to staging.",
            ".claude/skills/b/SKILL.md": add_front_matter("name: other\ndescription: B."),
        },
        {".claude/skills/README.md": "# Skills", ".claude/agents/README.md": "# Agents"},
        *(
            {RULE: add_front_matter(f"paths: {patterns}")}
            for patterns in ("**/*.py", "src/**, docs/**", '["*.py"]', '"src/*.{py,pyi}"', "src/**")
        ),
        {RULE: add_front_matter("globs: src/**\nalwaysApply: true")},
        {
            "AGENTS.md": make_lines(20),
            "CLAUDE.md": Path("AGENTS.md"),
            ".agents/skills/a/SKILL.md": add_front_matter("description: A."),
            ".claude/skills": Path("../.agents/skills"),
        },
        {"AGENTS.md": make_lines(20), "CLAUDE.md": make_lines(20)},
        {"AGENTS.md": "Read CLAUDE.md first.", "CLAUDE.md": "Be brief."},
        {"src/CLAUDE.md": make_lines(20), "web/CLAUDE.md": make_lines(20), ".cursorrules": make_lines(20)},
        {
            "CLAUDE.md": "## Testing\n\n|---|---|\n\n`make test`\n\nUse tabs in Go.",
            RULE: "## Testing\n\n`make test`\n\nNever use tabs in YAML.",
        },
        {
            "CLAUDE.md": "<!--\n" + make_lines(300) + "-->\nShort.",
            SKILL: add_front_matter("description: Ships.", make_lines(300)),
        },
        {"CLAUDE.md": "", SETTINGS: {"unknownKey": 1, "hooks": {"Newer": 1}, "permissions": {"allow": [5]}}},
        {".mcp.json": {"mcpServers": {"db": {"command": "sh", "args": ["-c", "run $URL"]}}}},
    ],
)
def test_valid_configuration_has_no_errors_or_warnings(repo, files):
    repo.write(FILES | files | {".claude/commands/probe.md": add_front_matter("description: Fix #12 first")})
    assert [finding["path"] for finding in repo.get_findings()] == [".claude/commands/probe.md"]


KEY = "ghp_" + make_random_text(36)
NON_SECRET_TEXT = f"""
password=${{DB_PASSWORD}} token: {{{{ token }}}} secret=op://vault/item api_key = os.environ["KEY"]
token=<your-key> password=changeme sk-ant-... ghp_{"x" * 36} AKIAIOSFODNN7EXAMPLE password: SecurePass123!
postgres://postgres:postgres@localhost/dev api_key=user.e2b_api_key
commit {make_random_text(40, alphabet="0123456789abcdef")} sha256:{make_random_text(64, alphabet="0123456789abcdef")}
publishable_key=pk_live_{make_random_text(24, seed=2)} token: 3f2b8c1e-9a4d-4e7f-b6a1-0c5d8e2f7a93
Never print the password. Keys match ghp_[A-Za-z0-9]{{36}}. -----BEGIN RSA PRIVATE KEY-----
"""


@pytest.mark.parametrize(
    ("path", "text", "secret"),
    [
        ("CLAUDE.md", f"Use {KEY} here.", KEY),
        ("CLAUDE.md", f"```\nexport T={KEY}\n```", KEY),
        ("CLAUDE.md", f"Text.\n<!-- {KEY} -->", KEY),
        ("CLAUDE.md", f"## Release with {KEY}\n\n{make_lines(250)}", KEY),
        ("CLAUDE.md", "sk-ant-api03-" + make_random_text(93), make_random_text(93)),
        ("CLAUDE.md", "password=xK9mP2qL7", "xK9mP2qL7"),
        ("CLAUDE.md", "postgres://app:k2Vr8Qm1zT@db.internal/app", "k2Vr8Qm1zT"),
        (
            "CLAUDE.md",
            f"-----BEGIN PRIVATE KEY-----\n{make_random_text(64)}\n-----END PRIVATE KEY-----",
            make_random_text(64),
        ),
        (SKILL, add_front_matter(f'description: "Uses" {KEY} #1'), KEY),
        (".mcp.json", {"mcpServers": {"db": {"command": "x", "env": {"TOKEN": KEY}}}}, KEY),
    ],
)
def test_secret_is_reported_and_masked_in_every_output_format(repo, path, text, secret):
    repo.write({RULE: NON_SECRET_TEXT, path: text})
    assert [finding["path"] for finding in repo.get_findings() if finding["rule"] == "secret-in-context"] == [path]
    check_commands = [
        ["check", "--all", "--format", output_format]
        for output_format in ("text", "json", "markdown", "github", "sarif", "gitlab")
    ]
    for arguments in [
        *check_commands,
        ["show"],
        ["slim"],
        ["check", "--diff"],
        ["budget"],
        ["budget", "--format", "html"],
    ]:
        output = repo.run(*arguments).stdout.lower()
        assert secret[-9:].lower() not in output and secret[4:13].lower() not in output, arguments


def test_show_masks_every_value_of_an_imported_env_file(repo):
    output = repo.write({"CLAUDE.md": "@.env", ".env": "PHRASE=plain-words\n"}).get_shown_text()
    assert "PHRASE=" in output and "plain-words" not in output


def test_rewrapped_or_chinese_paragraph_is_reported_as_a_duplicate(repo):
    english = (
        "Every handler validates its input with the shared schema and returns errors as problem details so that "
        "clients can show them to the people who need to act on them quickly."
    )
    chinese = "每个处理函数都必须使用共享的模式校验输入，并以统一的格式返回错误，方便客户端向用户展示具体的原因。"
    repo.write(
        {
            "CLAUDE.md": f"{english}\n\n@a.md @b.md",
            "a.md": f"{english.replace(' and ', chr(10) + 'and ')}\n\n{chinese}",
            "b.md": chinese,
        }
    )
    assert [(finding["path"], finding["rule"]) for finding in repo.get_findings()] == [
        ("a.md", "duplicate-text"),
        ("b.md", "duplicate-text"),
    ]
