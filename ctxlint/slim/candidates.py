"""The sections that load at launch: whether each can move, where it would go, and why the default keeps it."""

from collections import defaultdict
from functools import cache

from ctxlint.config.options import Config
from ctxlint.model.context import Context
from ctxlint.parsers.rule_fields import is_always_on
from ctxlint.slim.blocks import keep_lines
from ctxlint.slim.classifier.sections import SectionClassifier
from ctxlint.slim.import_graph import ImportGraph
from ctxlint.slim.plan import Move
from ctxlint.slim.pointers import find_pointers
from ctxlint.slim.retention import RetentionPolicy
from ctxlint.slim.scopes import Scope, ScopeFinder
from ctxlint.slim.source_files import SectionNode, SourceFile, is_title, list_source_files
from ctxlint.slim.topics import PROCEDURES, Topic, find_topic

HIGH_CONFIDENCE = 0.75  # evals/train_judge.py prints the precision and recall of other thresholds
_SMALL_TOKENS, _SMALL_CONFIDENCE = 400, 0.9  # a small saving justifies less risk, except for a procedure
_VERY_HIGH_CONFIDENCE = 0.96  # in a rule, or under a heading about conventions
_MAX_NEEDED_SHARE = 0.2  # of a section's lines that may be in subsections that most sessions need
_LOADING_KEYS = {"paths", "globs", "applyTo", "alwaysApply", "inclusion", "trigger"}


class MoveCandidates:
    def __init__(self, context: Context, config: Config, selected_paths: tuple[str, ...] = ()) -> None:
        """With `selected_paths`, nothing is proposed for any other file."""
        self.context, self.config = context, config
        self.all_files = list_source_files(context, config)
        self.files = [file for file in self.all_files if not selected_paths or file.path in selected_paths]
        self.files_by_path: dict[str, list[SourceFile]] = defaultdict(list)  # a symlink may load a file twice
        for file in self.all_files:
            self.files_by_path[file.path].append(file)
        self.imports = ImportGraph(context, config, self.all_files)
        environment, config_directory = context.environment, context.agent.layout.config_directory
        self.get_scope_finder = cache(lambda directory: ScopeFinder(environment.tree, directory, config_directory))
        self.get_classifier = cache(lambda file: SectionClassifier(file, config, environment.workspace.get_or_compute))
        self.get_retention_policy = cache(lambda file: RetentionPolicy(file, self.get_classifier(file), config))

    def find_blocker(self, file: SourceFile, node: SectionNode) -> str:
        """Return why `node` cannot move even if the user names it, or ""."""
        if not file.is_utf8:
            return f"{file.path} is not valid UTF-8, so ctxlint will not rewrite it; save it as UTF-8"
        section = node.section
        for index in self.imports.get_required_imports(file, section):
            if not _has_only_imports(file.document.markdown.lines[index]):
                line_number = file.get_line_number(index)
                return f"line {line_number} imports a file that has to stay; give the import its own line"
        return file.protection.find_blocker(section.start, section.end) or file.edit_restriction

    def find_exclusion(self, file: SourceFile, node: SectionNode) -> str:
        """Return why `node` is not even offered, so that it moves only if the user names it, or ""."""
        if not file.is_editable:
            return "a tool generates this file" if file.is_generated else "this file is for people"
        if file.is_main and is_title(node.section, file.outline):
            return "it is the file's title"
        if declares_loading(file):
            return "its front matter says when it should load"
        if self.imports.has_loaded_import(file, node.section):
            return "it imports a file"
        return self.find_blocker(file, node)

    def find_retention_reason(self, file: SourceFile, node: SectionNode) -> str:
        """Return why the default keeps `node` at launch, or ""."""
        if reason := self.find_exclusion(file, node) or self.get_retention_policy(file).find_reason(node):
            return reason
        return "" if self.has_high_confidence(file, node) else "most sessions may need it"

    def count_section_tokens(self, file: SourceFile, node: SectionNode) -> int:
        return self.context.count_tokens(file.get_sent_text(node.section.start, node.section.end))

    def has_high_confidence(self, file: SourceFile, node: SectionNode) -> bool:
        classifier = self.get_classifier(file)
        if classifier.get_confidence(node) < self._get_confidence_threshold(file, node):
            return False
        return classifier.get_share_below(node, 0.5) <= _MAX_NEEDED_SHARE

    def _get_confidence_threshold(self, file: SourceFile, node: SectionNode) -> float:
        matchers = [self.config.get_word_matcher(name) for name in ("always", "rules")]
        titles = [section.title for section in (node.section, *node.parents)]
        if file.is_in_rules_directory or any(
            matcher.find_longest_term(title) for title in titles for matcher in matchers
        ):
            return _VERY_HIGH_CONFIDENCE
        if self.count_section_tokens(file, node) < _SMALL_TOKENS and find_topic(node, self.config) not in PROCEDURES:
            return _SMALL_CONFIDENCE
        return HIGH_CONFIDENCE

    def build_move(self, file: SourceFile, node: SectionNode) -> Move:
        """Return the move that suits `node` best. A rule without a scope becomes a doc, and earlier pointers stay."""
        classifier, section = self.get_classifier(file), node.section
        kind = classifier.get_destination_kind(node)
        # The import of a scoped rule would still load at launch (case `rules-scoped-import-loads-at-launch`).
        has_import = any(section.start <= reference.line_index < section.end for reference in file.document.imports)
        scope = self.infer_scope(file, node) if kind == "rule" and not has_import else ()
        move = Move(
            file=file,
            node=node,
            kind="doc" if kind == "rule" and not scope else kind,
            confidence=classifier.get_confidence(node),
            reason=classifier.get_reason(node),
            scope=scope,
            kept_imports=tuple(self.imports.get_required_imports(file, section)),
        )
        return keep_lines(move, {index for index in find_pointers(file) if move.contains(file, index)})

    def infer_scope(self, file: SourceFile, node: SectionNode, is_requested: bool = False) -> Scope:
        if file.root.is_user_scope:
            return ()
        return self.get_scope_finder(file.root.directory).infer_scope(
            heading=node.section.heading,
            body=file.get_sent_text(node.section.body_start, node.section.end),
            is_about_tests=find_topic(node, self.config) is Topic.TESTING,
            is_requested=is_requested,
        )


def declares_loading(file: SourceFile) -> bool:
    """Whether the front matter of `file` says when it loads."""
    fields = file.document.fields
    return bool(_LOADING_KEYS & fields.values.keys()) or is_always_on(fields)


def _has_only_imports(line: str) -> bool:
    """Whether `line` has nothing but imports, and is not indented so far that it would be code outside its list."""
    line = line.expandtabs(4)
    return not line.startswith("    ") and all(word.startswith("@") for word in line.lstrip("-* ").split())
