"""The state that the stages of the loader share during one load."""

from functools import cache

from ctxlint import tokenizers
from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.models import ResolvedModel
from ctxlint.agents.claude_code.loader.diagnostic_collector import DiagnosticCollector
from ctxlint.agents.claude_code.loader.file_reader import FileReader
from ctxlint.agents.claude_code.loader.prompt.model_selection import select_model
from ctxlint.agents.claude_code.loader.search_paths import SearchPaths
from ctxlint.agents.claude_code.loader.settings import read_settings
from ctxlint.filesystem import paths
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.request import SessionMode


def _create_cached_counter(tokenizer: str, workspace: Workspace) -> tokenizers.TokenCounter:
    """Return a token counter for `tokenizer` that caches its results and reads its vocabulary on first use."""

    def count_tokens(text: str) -> int:
        return tokenizers.get_token_counter(tokenizer)(text)

    if tokenizer not in tokenizers.CLAUDE_TOKENIZERS:
        # The vocabulary is downloaded, so the build digest does not cover it: cache the counts in memory only.
        return cache(count_tokens)
    return cache(lambda text: workspace.get_or_compute(f"tokens in {tokenizer}", text, count_tokens))


class LoadState:
    def __init__(
        self,
        environment: ProjectEnvironment,
        model: str | None,
        tokenizer: str | None,
        mode: SessionMode = "interactive",
    ) -> None:
        self.environment, self.tree = environment, environment.tree
        self.diagnostics = DiagnosticCollector()
        self.reader = FileReader(environment, self.diagnostics)
        self.search_paths = SearchPaths(environment)
        self.settings = read_settings(environment, self.search_paths, self.reader, self.diagnostics)
        self.snapshot_files: list[str] = []
        self.get_env = self.settings.get_env
        self._requested_model, self._requested_tokenizer = model, tokenizer
        self._set_model(select_model(self.settings, model, mode))
        # In these modes Claude Code reads no project-scope or user-scope files (case `env-safe-mode`).
        self.is_bare_mode = self.settings.is_env_true("CLAUDE_CODE_SIMPLE")
        self.is_safe_mode = self.is_bare_mode or self.settings.is_env_true("CLAUDE_CODE_SAFE_MODE")

    def _set_model(self, model: ResolvedModel) -> None:
        self.model = model
        self.tokenizer = self._requested_tokenizer or model.tokenizer
        self.count_tokens = self.get_token_counter(self.tokenizer)

    def apply_main_agent_model(self, model_name: str | None) -> None:
        """Select `model_name`, the model of the main thread's agent, unless the request specifies a model.

        Call this before any tokens are counted, since it may change the tokenizer.
        """
        if model_name and model_name != "inherit" and not self._requested_model:
            self._set_model(select_model(self.settings, model_name, self.model.mode))

    def get_token_counter(self, tokenizer: str) -> tokenizers.TokenCounter:
        return self.environment.workspace.memoize(_create_cached_counter)(tokenizer, self.environment.workspace)

    def get_wrapper_tokens(self, name: str, tokenizer: str | None = None) -> int:
        """Return the token count of Claude Code's wrapper text `name`.

        `tokenizer` defaults to the selected one. If it is not a Claude tokenizer, the model's tokenizer is used.
        """
        sizes = data.load_data_file("measured")["framing"]
        return int(sizes.get(tokenizer or self.tokenizer, sizes[self.model.tokenizer])[name])

    def get_directory_name(self, directory: str) -> str:
        """Return the skill or plugin name derived from `directory`. For a clone's root it is a placeholder."""
        return paths.get_name(self.environment.to_prompt_path(directory))
