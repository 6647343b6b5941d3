"""A parse result that is encoded for the cache and decoded again equals the original."""

import json
import random

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.parsers import front_matter, front_matter_cache
from ctxlint.parsers.markdown import Markdown

DIALECT = DEFAULT_AGENT.get_dialect()
MARKDOWN_FRAGMENTS = [
    "\n",
    "\n",
    "\n\n",
    "> ",
    "- ",
    "1. ",
    "\t",
    "    ",
    " ",
    "# ",
    "```",
    "===",
    "<a_b>",
    "<!--",
    "-->",
    "word",
]
MARKDOWN_FRAGMENTS += ["中", "\r", "\0", "[a]: b"]


def compute_with_json_round_trip(operation, text, compute):
    return json.loads(json.dumps(compute(text)))


def test_cached_markdown_blocks_equal_uncached_blocks():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices(MARKDOWN_FRAGMENTS, k=rng.randrange(25)))
        cached_blocks = Markdown(DIALECT, text, get_or_compute=compute_with_json_round_trip).blocks
        assert cached_blocks == Markdown(DIALECT, text).blocks, repr(text)


YAML_VALUES = [
    "word",
    "two: words",
    '"quoted"',
    '"an \\n escape"',
    "'it''s'",
    "1",
    "1.0",
    "0.5",
    "1e999",
    "true",
    "~",
    "",
]
YAML_VALUES += [
    ">-\n  folded\n  text\n\n  more",
    "|\n  a\n    b\n",
    "[a, 2, {b: c}]",
    "\n  - a\n  - b: [c]",
    "a # note",
]
YAML_VALUES += ["&x [a]", "&x [*x]", "*x", "{[a]: b}", "[unclosed", "中\u2028文"]


def test_cached_front_matter_fields_equal_uncached_fields():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(f"{rng.choice('ab1')}: {rng.choice(YAML_VALUES)}\n" for _ in range(rng.randrange(4)))
        block = front_matter.FrontMatterBlock(text, first_line_number=2, body_offset=0)
        has_crlf = rng.random() < 0.5
        cached_fields = front_matter_cache.parse_cached_fields(DIALECT, block, has_crlf, compute_with_json_round_trip)
        assert repr(cached_fields) == repr(DIALECT.parse_fields(block, has_crlf)), text
