"""Snapshot files are written atomically and can be read back."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import needs
import pytest

SNAPSHOT_FILE = ".ctxlint-mcp.json"
RESPONSE_TEMPLATE = (
    '{"tools": [{"name": "find", "description": "Café", "inputSchema": {"type": "object", "default": VALUE}}]}'
)
VALID_RESPONSE = RESPONSE_TEMPLATE.replace("VALUE", "0")


def configure_servers(repo, *names):
    servers = {name: {"command": "unused", "alwaysLoad": True} for name in names}
    return repo.write({".mcp.json": {"mcpServers": servers}, "reply.json": VALID_RESPONSE})


def run_snapshot(repo, name="db", *extra_arguments, **options):
    return repo.run("mcp", "snapshot", "--from", "reply.json", "--server", name, *extra_arguments, **options)


@pytest.mark.parametrize(
    ("raw_value", "expected_value"),
    [
        ("1e999", "null"),
        ("-1e999", "null"),
        pytest.param("9" * 5000, "null", id="huge"),
        ("18446744073709551615", "18446744073709552000"),
        ("1" + "0" * 23, "1e+23"),
        ("1.0", "1"),
        ("0.25", "0.25"),
        ("true", "true"),
    ],
)
def test_number_is_stored_as_claude_code_serializes_it(repo, raw_value, expected_value):
    configure_servers(repo, "db").write({"reply.json": RESPONSE_TEMPLATE.replace("VALUE", raw_value)})
    assert run_snapshot(repo).returncode == 0
    assert f'"default":{expected_value}}}' in repo.get_shown_text()
    assert run_snapshot(repo, "db", "--check").returncode == 0


def test_lone_surrogates_round_trip_through_the_snapshot(repo):
    configure_servers(repo, "db", "b\ud800").write(
        {"reply.json": RESPONSE_TEMPLATE.replace("VALUE", r'{"\udc00": "\ud800"}')}
    )
    other_server = {"config": "", "tools": [{"name": "a\ud800", "inputSchema": {"maximum": "BIG"}}]}
    repo.write(
        {SNAPSHOT_FILE: json.dumps({"version": 1, "servers": {"b\ud800": other_server}}).replace('"BIG"', "1e999")}
    )
    assert run_snapshot(repo).returncode == 0
    assert run_snapshot(repo, "db", "--check").returncode == 0
    assert json.loads(repo.read(SNAPSHOT_FILE))["servers"]["b\ud800"]["tools"][0]["inputSchema"] == {"maximum": None}


@pytest.mark.parametrize(
    "response",
    [VALID_RESPONSE.encode("latin-1"), VALID_RESPONSE.encode("utf-16"), RESPONSE_TEMPLATE.replace("VALUE", "NaN")],
    ids=["1", "16", "NaN"],
)
def test_response_that_is_not_utf8_json_is_rejected_with_its_file_name(repo, response):
    result = run_snapshot(configure_servers(repo, "db").write({"reply.json": response}), expected_status=2)
    assert "reply.json" in result.stderr and SNAPSHOT_FILE not in repo.read_all_files()


def test_response_file_can_start_with_a_bom(repo):
    assert run_snapshot(configure_servers(repo, "db").write({"reply.json": "\ufeff" + VALID_RESPONSE})).returncode == 0
    assert "Café" in repo.read(SNAPSHOT_FILE)


def test_non_utf8_snapshot_is_rejected_and_not_overwritten(repo):
    run_snapshot(configure_servers(repo, "db", "web"))
    before = repo.write({SNAPSHOT_FILE: repo.read(SNAPSHOT_FILE).encode("latin-1")}).read_all_files()
    result = run_snapshot(repo, "web", expected_status=2)
    assert f"{SNAPSHOT_FILE}: it is not UTF-8" in result.stderr and repo.read_all_files() == before


def test_full_disk_leaves_no_partial_snapshot(repo, full_disk_options):
    before = configure_servers(repo, "db").read_all_files()
    run_snapshot(repo, **full_disk_options, expected_status=2)
    assert repo.read_all_files() == before


@pytest.mark.parametrize("is_user_scope", [False, True])
def test_concurrent_runs_preserve_each_others_snapshot_entries(repo, is_user_scope):
    names = [f"db{number}" for number in range(6)]
    configure_servers(repo, *names)
    if is_user_scope:
        (repo.path / ".mcp.json").rename(repo.home / ".claude.json")
    extra_arguments = ["--user"] if is_user_scope else []
    with ThreadPoolExecutor(len(names)) as pool:
        assert {
            result.returncode for result in pool.map(lambda name: run_snapshot(repo, name, *extra_arguments), names)
        } == {0}
    [snapshot_path] = (repo.home / ".local/state/ctxlint").iterdir() if is_user_scope else [repo.path / SNAPSHOT_FILE]
    assert list(json.loads(snapshot_path.read_text())["servers"]) == names


@needs.windows
def test_snapshot_write_retries_until_a_reader_closes_the_file(repo):
    run_snapshot(configure_servers(repo, "db", "wiki"))
    with ThreadPoolExecutor() as pool, open(repo.path / SNAPSHOT_FILE, "rb"):
        future = pool.submit(run_snapshot, repo, "wiki")
        while not future.done() and not any(repo.path.glob(".ctxlint-*.new")):
            time.sleep(0.01)
        time.sleep(0.2)  # so that the first write attempt happens while the file is open
    assert future.result().returncode == 0 and "wiki" in repo.read(SNAPSHOT_FILE)
