import pytest

from ctxlint.parsers.file_trees import parse_directory_tree


@pytest.mark.parametrize(
    "text",
    [
        "web/\n├── pages/\n│   └── a.ts  # Home\n│\n└── b.md",
        "web\n|-- pages/\n|   `-- a.ts - Home\n|\n`-- b.md",
        "./web/\n\tpages\n\t\ta.ts // Home\n\n\tb.md",
    ],
)
def test_unicode_ascii_and_indented_trees_parse_to_the_same_entries(text):
    assert [
        (entry.line_index, entry.path, entry.is_directory, entry.comment) for entry in parse_directory_tree(text)
    ] == [
        (0, "web", True, ""),
        (1, "web/pages", True, ""),
        (2, "web/pages/a.ts", False, "Home"),
        (4, "web/b.md", False, ""),
    ]


@pytest.mark.parametrize("text", ["def a():\n    x = 1", "Request\n├── Check the user\n└── Send a reply", "a.py\nb.py"])
def test_text_that_is_not_a_directory_tree_has_no_entries(text):
    assert parse_directory_tree(text) == []
