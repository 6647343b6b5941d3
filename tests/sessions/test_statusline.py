import io
import json
import time
from pathlib import Path

import pytest

from ctxlint.cli.main import run
from ctxlint.filesystem import file_list


def run_statusline(repo, context_tokens, is_warm=True, model="claude-opus-5-6", has_cache_status=True):
    timestamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 570))
    message = {"model": "claude-opus-5-6", "usage": {"cache_creation_input_tokens": 50_000}}
    repo.write(
        {
            "t.jsonl": json.dumps(
                {"type": "assistant", "timestamp": timestamp, "message": message, "promptCacheRequested": "1h"}
            )
        }
    )
    status = {
        "transcript_path": str(repo.path / "t.jsonl"),
        "model": {"id": model},
        "context_window": {"total_input_tokens": context_tokens},
    }
    status |= (
        {"prompt_cache": {"warm": is_warm, "ttl": "1h", "expires_at": time.time() + 2550}} if has_cache_status else {}
    )
    return repo.run("statusline", stdin=json.dumps(status)).stdout


@pytest.mark.parametrize(
    ("options", "expected_line"),
    [
        (
            {"context_tokens": 100_000},
            "100K | cache warm 42m, then $0.78 to rebuild | continue (break-even 39 requests)",
        ),
        (
            {"context_tokens": 200_000},
            "200K | cache warm 42m, then $1.56 to rebuild | compact or restart: pays after 13 requests",
        ),
        ({"context_tokens": 200_000, "is_warm": False}, "200K | cache cold, $1.56 to rebuild | restart saves $1.20"),
        ({"context_tokens": 50_000, "is_warm": False}, "50K | cache cold, $0.39 to rebuild | continue"),
        (
            {"context_tokens": 100_000, "model": "claude-sonnet-5-6"},
            "100K | cache cold, $0.39 to rebuild | restart saves $0.20",
        ),
        (
            {"context_tokens": 50_000, "has_cache_status": False},
            "50K | cache warm 50m, then $0.39 to rebuild | continue",
        ),
        ({"context_tokens": 100_000, "model": "other"}, "100K | cache cold | unpriced"),
        ({"context_tokens": 0}, "context: fresh"),
    ],
)
def test_advice_depends_on_the_break_even_request_count(repo, options, expected_line):
    assert run_statusline(repo, **options) == f"{expected_line}\n"


def test_any_input_prints_exactly_one_line(repo):
    recorded_inputs = (
        (Path(__file__).with_name("samples") / "interactive" / "statusline.jsonl").read_text().splitlines()
    )
    invalid_inputs = [
        "",
        "{",
        "[]",
        "null",
        "[" * 100_000,
        '{"context_window": 5, "prompt_cache": [], "transcript_path": "\\u0000"}',
    ]
    for input_text in [*invalid_inputs, *recorded_inputs[::4]]:
        result = repo.run("statusline", stdin=input_text)
        assert (result.returncode, result.stdout.count("\n"), result.stderr) == (0, 1, "")


CUSTOM_PRICE_CONFIG = "prices:\n  house-model: {input: 5, write_5m: 11, write_1h: 20, read: 1, output: 9}\n"


def run_statusline_in(repo, directory, model="house-model"):
    status = {
        "cwd": str(repo.path / directory),
        "model": {"id": model},
        "context_window": {"total_input_tokens": 40_000},
    }
    return repo.run("statusline", stdin=json.dumps(status)).stdout


def test_subdirectory_uses_the_configured_prices_as_budget_does(repo):
    repo.commit({".ctxlint.yaml": CUSTOM_PRICE_CONFIG, "web/CLAUDE.md": "Use tabs.\n"})
    assert "$" in repo.run("budget", "--model", "house-model", cwd="web").stdout
    assert (
        run_statusline_in(repo, "web")
        == run_statusline_in(repo, ".")
        == "40K | a cold cache would cost $0.40 | continue\n"
    )


def test_invalid_configuration_or_missing_directory_falls_back_to_list_prices(repo):
    expected = run_statusline_in(repo, ".", "claude-opus-5-6")
    assert "would cost $" in expected
    assert run_statusline_in(repo, "missing", "claude-opus-5-6") == expected
    repo.write({".ctxlint.yaml": "rules: {no-such-rule: off}\n"})
    assert run_statusline_in(repo, ".", "claude-opus-5-6") == expected


def test_directory_outside_git_is_not_walked(tmp_path, monkeypatch, capsys):
    # With this limit, a directory walk would fail and the configured price would not be used.
    monkeypatch.setattr(file_list, "MAX_WALKED_FILES", 0)
    (tmp_path / ".ctxlint.yaml").write_text(CUSTOM_PRICE_CONFIG)
    status = {"cwd": str(tmp_path), "model": {"id": "house-model"}, "context_window": {"total_input_tokens": 40_000}}
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(status).encode())))
    assert run(["statusline"]) == 0
    assert capsys.readouterr().out == "40K | a cold cache would cost $0.40 | continue\n"
