"""Seeded property tests of ctxlint's own parsers."""

import random
import subprocess

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.agents.claude_code.markdown.imports import find_imports
from ctxlint.model.document import Document
from ctxlint.parsers import front_matter, yaml12
from ctxlint.parsers.globs import IgnoreMatcher, matches_whole_path, parse_scope_patterns
from ctxlint.secrets.detection import mask_secrets

DIALECT = DEFAULT_AGENT.get_dialect()
YAML_FRAGMENTS = [
    *"\n\n\n\t  :-#[]{},&*!|>%@`'\"\\?",
    "a",
    "b c",
    "key: ",
    "paths: ",
    "1",
    "1e999",
    "true",
    "---",
    "中",
    "\x85",
    "\u2028",
    "\x07",
    "\r",
    "\ufeff",
    "&a ",
    "*a",
]
MARKDOWN_FRAGMENTS = [
    *"\n\n\n  \t`*_[]()<>#-\\!|\r",
    "@a.md",
    "@b/c.txt",
    "```",
    "<!--",
    "-->",
    "<div>",
    "- ",
    "> ",
    "1. ",
    "word",
    "中",
    "\0",
    "[r]: ",
    "ctxlint: keep",
    "---",
]
GLOB_FRAGMENTS = [*"ab/*?", "**", "/", "a", "[ab]", "[!a]", ".x"]


def generate_texts(fragments, count, max_fragment_count=14, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.choices(fragments, k=rng.randint(1, max_fragment_count))) for _ in range(count)]


def test_front_matter_fields_and_errors_have_line_numbers_inside_the_file():
    has_error_values = set()
    for text in generate_texts(YAML_FRAGMENTS, 6000):
        document = Document(DIALECT, "a.md", "/a.md", f"---\n{text}\n---\nBody".encode())
        fields = document.fields
        has_error_values.add(bool(fields.error))
        line_numbers = [
            *fields.line_numbers.values(),
            *(line_number for line_number, _ in fields.comments.values()),
            *(fields.error or ())[:1],
        ]
        assert all(1 <= line_number <= len(document.lines) for line_number in line_numbers), text
    assert has_error_values == {True, False}


def test_yaml_fast_path_agrees_with_the_full_parser():
    value_templates = ("w{}", '"{}"', "'{}'")
    for index, value in enumerate(generate_texts([*YAML_FRAGMENTS, "word", "word ", "word "], 12_000, 4)):
        text = f"name: x\nkey: {value_templates[index % len(value_templates)].format(value)}\n"
        try:
            expected = yaml12.parse_events(text)
        except yaml12.YamlError:
            expected = None
        assert yaml12._parse_simple_mapping(text) in (None, expected), text


def test_quoted_yaml_string_round_trips():
    for value in generate_texts([fragment for fragment in YAML_FRAGMENTS if fragment.isprintable()], 2000):
        assert yaml12.parse_document(f"key: {front_matter.quote_yaml_string(value)}").value == {"key": value}


def test_imports_and_directives_have_line_numbers_inside_the_file():
    import_count = 0
    for text in generate_texts(MARKDOWN_FRAGMENTS, 5000, 20):
        document = Document(DIALECT, "a.md", "/a.md", text.encode())
        for reference in find_imports(document.body):
            import_count += 1
            assert "@" in "".join(document.body.lines[reference.line_index :]), text
        assert len(document.sent_text) <= len(text) and mask_secrets(text) == text
        assert all(1 <= directive.line_number <= len(document.lines) for directive in document.directives)
        assert not document.sent_text or 1 <= document.to_file_line_number(document.sent_text.count("\n") + 1) <= len(
            document.lines
        )
    assert import_count > 300


def test_any_pattern_compiles_and_filtering_agrees_with_matching():
    paths = ["a", "a/b", "b/a.x", "ab/a/b", "[/]"]
    for pattern in generate_texts([*GLOB_FRAGMENTS, *"{},\\[]!^- "], 4000, 8):
        matcher = IgnoreMatcher(parse_scope_patterns([pattern]))
        assert list(matcher.filter_files(paths)) == [path for path in paths if matcher.matches_file(path)], pattern
        assert matches_whole_path(f"!x{pattern}", "xa") != matches_whole_path(f"x{pattern}", "xa")


def test_ignore_matcher_agrees_with_git_check_ignore(repo):
    paths = ["a", "b/a", "b/ab/a", "ab/b/b.x", "ba/a/b/a", "b/b"]
    patterns = [
        pattern
        for pattern in generate_texts(GLOB_FRAGMENTS, 400, 4)
        if "//" not in pattern and "**" not in pattern.replace("**/", "").replace("/**", "") and "***" not in pattern
    ]
    for pattern, negated_pattern in zip(patterns[::2], patterns[1::2], strict=False):
        if any(segment != "**" and "**" in segment for segment in f"{pattern}/{negated_pattern}".split("/")):
            continue
        repo.write({".gitignore": f"{pattern}\n!{negated_pattern}\n"})
        git_result = subprocess.run(
            ["git", "check-ignore", *paths], cwd=repo.path, env=repo.env, capture_output=True, text=True
        )
        assert (
            list(IgnoreMatcher([pattern, f"!{negated_pattern}"], use_git_semantics=True).filter_files(paths))
            == git_result.stdout.split()
        ), (
            pattern,
            negated_pattern,
        )
