"""Claude Code's Markdown dialect: its block parser, front matter, stripped comments and `@path` imports."""

from ctxlint.agents.claude_code.markdown import blocks, front_matter, imports
from ctxlint.parsers.dialect import MarkdownDialect

DIALECT = MarkdownDialect(
    name="claude",
    get_parser=blocks.get_parser,
    prepare_text=blocks.replace_tag_underscores,
    strips_block_comments=True,
    find_front_matter=front_matter.find_front_matter,
    parse_fields=front_matter.parse_fields,
    find_imports=imports.find_imports,
    format_import=imports.format_import_path,
    is_importable=imports.is_importable,
)
