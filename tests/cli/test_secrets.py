"""Secrets are masked in the output of `show` and omitted from the text that `slim` generates."""

import random
from pathlib import Path

import pytest
from support import make_lines, make_random_text

from ctxlint.secrets.credentials import mask_ranges
from ctxlint.secrets.detection import find_secret_ranges

KEY_BODY = f"{make_random_text(64)}\nhidden{make_random_text(10)}=="
ENV_FILE_TEXT = f"""# Local settings
A="hidden one
HIDDEN_TOO=hidden \\" hidden
# hidden"
export B='hidden
hidden_name=x'
C=hidden\\
hidden=x
D<<EOF
hidden=x
EOF
E=$(cat <<'END'
hidden=x
END
)
F=-----BEGIN KEY-----
hidden=
-----END KEY-----
G=it's hidden # don't
# H=hidden
I = hidden
{KEY_BODY}
LAST=hidden
"""


def assert_secrets_masked(repo, *expected_texts):
    """Assert that `show` prints all `expected_texts` and no secret. Each test secret contains the word "hidden"."""
    for output in (repo.get_shown_text(), repo.get_shown_text("--format", "json")):
        assert "hidden" not in output.lower()
        assert all(text in output for text in expected_texts), output


@pytest.mark.parametrize("name", [".env", "prod.env", ".envrc", ".env.local.txt", "config/.env-staging"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_show_masks_whole_values_of_an_env_file(repo, name, newline):
    repo.write({"CLAUDE.md": f"@{name}", name: ENV_FILE_TEXT.replace("\n", newline)})
    assert_secrets_masked(repo, "# Local settings", "export B=[masked]", "I = [masked]", "LAST=[masked]")


def test_show_masks_a_symlinked_env_file(repo):
    assert_secrets_masked(
        repo.write({"CLAUDE.md": "@.env", ".env": Path("values.txt"), "values.txt": "A=hidden"}), "A="
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "db:\n  password: |\n    hidden one\n\n    hidden two\n  host: kept"),
        ("a.yaml", "- api_key: >- # remark\n    hidden\n  host: kept"),
        ("a.yaml", 'secret: "hidden\n  hidden"\npassword: hidden words\nhost: kept'),
        ("a.toml", 'token = """\nhidden\n"""\nhost = "kept"'),
        ("a.json", '{\n  "clientSecret": "hidden",\n  "host": "kept"\n}'),
        ("a.md", '```sh\nexport SIGNING_KEY="hidden\nhidden"\n```\nkept'),
        ("a.md", "```yaml\nprivate_key: |\n  hidden\n```\nkept"),
        ("a.md", f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n\n{KEY_BODY}\n-----END RSA PRIVATE KEY-----\nkept"),
        ("a.md", "> -----BEGIN PGP PRIVATE KEY BLOCK-----\n>\n> hidden\n> -----END PGP PRIVATE KEY BLOCK-----\nkept"),
        ("a.md", "**Password:** `hiddenword`\n\nTry hiddenword, kept."),
        ("a.md", "| User | Password |\n|---|---|\n| kept | hiddenword |"),
        ("a.md", "mysql://app:hidden@kept.invalid and `run --password hidden22`"),
        ("a.md", "kept auth=basic,password=hidden"),
        ("a.md", "密码：hidden22，kept"),
    ],
)
def test_show_masks_labelled_values_and_private_keys(repo, name, text):
    assert_secrets_masked(repo.write({"CLAUDE.md": f"@{name}", name: text}), "kept")


def test_show_does_not_mask_prose_or_placeholders_about_secrets(repo):
    text = (
        "Password: ask the team lead. The token is refreshed hourly.\n"
        "password: string\napi_key = os.environ['API_KEY']\nDB_PASSWORD=${DB_PASSWORD}\nsort_key: `created_at`\n"
        "FORCE_PASS=1 must pass `make test`. **Refresh Token**: `offline_access`\n"
        "See https://git.invalid/commit/3f2b8c1e9a4d4e7fb6a10c5d8e2f7a93 and postgres://user:password@host/db."
    )
    assert text in repo.write({"CLAUDE.md": text}).get_shown_text()


@pytest.mark.parametrize("secret", [make_random_text(20), "swordfish", "blue-moon-rising"])
@pytest.mark.parametrize("destination", ["skill", "doc"])
def test_slim_omits_secrets_from_generated_names_descriptions_and_pointers(repo, secret, destination):
    section = (
        f"## Deploy with {secret}\n\nTry `{secret}`, then `{secret}`.\n\n```sh\nlogin {secret}\n```\n\n{make_lines(30)}"
    )
    repo.commit({"CLAUDE.md": f"# Shop\n\n- **Password:** `{secret}`\n\n{section}"})
    assert repo.run("slim", "--section", "CLAUDE.md:5", "--to", destination, "--write").returncode == 0
    (new_path,) = repo.read_all_files().keys() - {"CLAUDE.md"}
    description = [line for line in repo.read(new_path).split("\n") if line.startswith(("name:", "description:"))]
    pointer = [line for line in repo.read("CLAUDE.md").split("\n") if new_path in line]
    generated_text = " ".join([new_path, *description, *pointer]).lower()
    assert secret.lower() not in generated_text and "deploy" in generated_text and "masked" not in generated_text


def test_masking_random_text_preserves_the_line_count():
    fragments = [
        "password",
        "API_KEY",
        "=",
        ": ",
        "|",
        "|-",
        '"',
        "'",
        "`",
        '"""',
        "<<EOF",
        "EOF",
        "\\",
        "\n",
        "\n  ",
        "#",
    ]
    fragments += ["a://", "@", "x9", " ", "-----BEGIN PRIVATE KEY-----", "-----END", "--token ", "?", "/", "密码："]
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(rng.choices(fragments, k=rng.randint(1, 25)))
        secret_ranges = find_secret_ranges(text, rng.choice([".env", "a.yaml", "a.md"]))
        assert all(0 <= start <= end <= len(text) for start, end in secret_ranges), text
        assert mask_ranges(text, secret_ranges).count("\n") == text.count("\n"), text
