"""Detects from the surrounding text that a reference is an example, or is intentionally absent."""

import re
from functools import lru_cache

from ctxlint.checks.references.mentions import Mention
from ctxlint.config.options import Config
from ctxlint.parsers.markdown import SHELL_LANGUAGES, Markdown, MarkdownBlock
from ctxlint.parsers.sentences import split_clauses

_WORDS_BEFORE = 5  # how far from a path a word still speaks of it
_WORDS_AFTER = 6
_CHARACTERS_AROUND = 400
_LINES_SEARCHED_FOR_LEAD = 12
_LEAD = r"#|\S.{0,500}[:：]\W*$"  # a heading, or a line that introduces a list
_CODE_OR_PATH = r"`[^`]*`|\]\([^)]*\)|[!-~]*/[!-~]*"
# Naming the alphabets, and not the far larger range of Chinese, keeps this quick to compile.
_WORD = r"""(?x)
      [0-9A-Za-z\u00c0-\u052f] [-'.0-9A-Za-z\u00c0-\u052f]*    # Latin, Greek or Cyrillic
    | [^\x00-\u052f]{1,2}                                      # Chinese has about two characters to a word
"""
_POINTS_TO = r"(?i)\b(?:see|read)\W*$|(?:参见|详见|阅读)\W*$"  # the reader is sent there, whatever else is said
_DENIES = r"(?i)\b(?:no(?: \w+)?|not|never|nor)\W*$|~~$"
_ANY_ONE = r"(?i)\b(?:single|specific|one|individual|example|e\.g)\b|单个|指定|特定"
_MADE_UP_COLUMN = r"(?i)\b(?:examples?|recommended|suggested)\b|示例"
_GLUED_WORDS = r"(?<=[a-z])(?=[A-Z])|(?<=\bmy)(?!sql|py|batis|st|th)(?=[a-z]{3})"  # myView and mycommand, not mysql
_LABEL = r"[\s>*+\d.-]*([^`:：]{1,30})[:：]"  # "- Removed:" speaks of every path on its line
_IS_PAST = r"\W*(?:was|were|used to)\b"
_MAKES_ITS_ARGUMENT = r"""(?x)
      (?:^|[\s`]) (?:mkdir|touch|rm|tee|curl|wget|ssh|scp|new|init|create|generate|clone|exec|git) \s
    | (?:> | \s-o | -out[\w-]* | --dest\w* | --save\w* | --report\w*) [\s"'=]* $       # > a.txt, --output a.txt
    | \b(?:cp|mv|ln) \s+ (?:-\S+\s+)* [^-\s]\S* \s+ $                              # cp a.txt b.txt
"""
_RUNS_A_PROGRAM = r"\s*(?:\$ )?(?:\./|(?:bash|sh|node|python3?|pytest|uv|npx|npm|pnpm|yarn|bun|make|just|go|docker) )"


class Excuses:
    def __init__(self, markdown: Markdown, config: Config) -> None:
        self._markdown, self._config = markdown, config

    def _has(self, word_list: str, text: str) -> bool:
        return bool(self._config.get_word_matcher(word_list).find_longest_term(text))

    def is_stand_in(self, path: str) -> bool:
        return self._has("stand-in", re.sub(_GLUED_WORDS, " ", path))

    def around(self, mention: Mention) -> tuple[str, str]:
        """Return the text of its line before and after a mention."""
        text, end = self._markdown.text, mention.offset + len(mention.target)
        before = text[max(mention.offset - _CHARACTERS_AROUND, 0) : mention.offset].rpartition("\n")[2]
        return before, text[end : end + _CHARACTERS_AROUND].partition("\n")[0]

    def is_out_of_place(self, mention: Mention, block: MarkdownBlock) -> bool:
        """Whether it stands in sample code, in a comment, or in a string."""
        before, _ = self.around(mention)
        if block.is_code:
            return not self._is_run_here(block, mention, before)
        if any(mention.target in comment for _, comment in block.find_comments()):
            return True
        is_in_code_span = before.count("`") % 2 == 1
        if mention.kind == "link":
            return is_in_code_span
        if is_in_code_span:
            return before.endswith(("'", '"'))
        return mention.kind in ("command", "name")

    def _is_run_here(self, block: MarkdownBlock, mention: Mention, before: str) -> bool:
        language = self._markdown.get_fence_language(block)
        is_command = language in SHELL_LANGUAGES or (
            not language and re.match(_RUNS_A_PROGRAM, before + mention.target)
        )
        if not is_command or mention.kind == "link" or re.search(r"#|\becho\b|^/[\w:-]+ ", before):
            return False
        return not _leaves_the_repository(block.content)

    def _is_made_by_its_command(self, mention: Mention, block: MarkdownBlock) -> bool:
        before, _ = self.around(mention)
        is_in_code = block.is_code or before.count("`") % 2 == 1
        return is_in_code and bool(re.search(_MAKES_ITS_ARGUMENT, before.rpartition("`")[2]))

    def _shows_usage(self, mention: Mention) -> bool:
        """Whether a command's comment says that any file would do, as "Run a single test" does."""
        above = self._markdown.lines[self._markdown.get_line_index(mention.offset) - 1]
        comments = [line.partition("#")[2][:_CHARACTERS_AROUND] for line in (above, self.around(mention)[1])]
        return any(re.search(_ANY_ONE, comment) for comment in comments)

    def may_be_made_up(self, mention: Mention, block: MarkdownBlock) -> bool:
        """Whether it is in quoted speech, beside a stand-in, or in a table of examples or suggested names."""
        if block.is_code:
            return self._shows_usage(mention)
        before, _ = self.around(mention)
        is_quoted = re.sub(r"`[^`]*`", "", before).count('"') % 2 == 1
        beside = re.findall(r"`([^`\s]*/[^`\s]*)`", before)[-1:]
        header = self._markdown.lines[block.start] if before.lstrip().startswith("|") else ""
        return is_quoted or any(map(self.is_stand_in, beside)) or bool(re.search(_MADE_UP_COLUMN, header))

    def is_example(self, mention: Mention, block: MarkdownBlock) -> bool:
        before, _ = self._sentence(mention, block)
        points_to_it = re.search(_POINTS_TO, before) or re.search(r"\bin\W*$", before)
        return not points_to_it and self._has("example", _last_words(before, _WORDS_BEFORE))

    def is_absent_on_purpose(self, mention: Mention, block: MarkdownBlock) -> bool:
        before, after = self._sentence(mention, block)
        is_users_excuse = self._config.get_extra_word_matcher("absent").find_longest_term(
            " ".join(self.around(mention))
        )
        if is_users_excuse or self._is_made_by_its_command(mention, block):
            return True
        if self.says_absent(after) or re.match(_IS_PAST, after) or re.search(_DENIES, before):
            return True
        if re.search(_POINTS_TO, before):
            return False
        row = self._markdown.get_line_index(mention.offset)
        if self._has("absent", _last_words(before, _WORDS_BEFORE)) or self.is_under_excuse(row):
            return True
        label = re.match(_LABEL, self._markdown.lines[row])
        return bool(label and self._has("absent-below", label[1]))

    def says_absent(self, remark: str) -> bool:
        """Whether the words that follow a path, such as "(generated)", say that it need not be there."""
        return self._has("absent-after", _first_words(remark, _WORDS_AFTER))

    def _sentence(self, mention: Mention, block: MarkdownBlock) -> tuple[str, str]:
        """Return the words of its sentence before and after a mention, without code and paths."""
        before, after = self.around(mention)
        if before.count("`") % 2:
            before, after = before.rpartition("`")[0], after.partition("`")[2]
        row, lines = self._markdown.get_line_index(mention.offset), self._markdown.lines
        if block.kind == "paragraph" and not lines[row].lstrip().startswith("|"):
            before = " ".join([*lines[max(row - 1, block.start) : row], before])[-_CHARACTERS_AROUND:]
            after = " ".join([after, *lines[row + 1 : min(row + 2, block.end)]])[:_CHARACTERS_AROUND]
        before, after = (re.sub(_CODE_OR_PATH, " ", part) for part in (before, after))
        return split_clauses(before)[-1], split_clauses(after)[0]

    def is_under_excuse(self, row: int) -> bool:
        """Whether the heading or lead-in above a line says that what follows is an example, or is not there."""
        above = self._markdown.lines[max(row - _LINES_SEARCHED_FOR_LEAD, 0) : row]
        lead = next((line for line in reversed(above) if re.match(_LEAD, line)), "")
        lead = split_clauses(re.sub(_CODE_OR_PATH, " ", lead[:_CHARACTERS_AROUND]))[-1]
        return self._has("absent-below", lead) or bool(
            self._config.get_extra_word_matcher("absent").find_longest_term(lead)
        )


@lru_cache(maxsize=1)
def _leaves_the_repository(commands: str) -> bool:
    """Whether a block goes to another folder, or holds the text of a file."""
    return bool(re.search(r"git clone |<<|\bcd (?:[~/$<]|\.\./)", commands))


def _last_words(text: str, count: int) -> str:
    words = list(re.finditer(_WORD, text))[-count:]
    return text[words[0].start() :] if words else ""


def _first_words(text: str, count: int) -> str:
    words = list(re.finditer(_WORD, text))[:count]
    return text[: words[-1].end()] if words else ""
