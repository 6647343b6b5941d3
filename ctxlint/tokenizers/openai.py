"""Counts tokens with tiktoken's encodings, for users who run the agent with another vendor's model."""

import threading
from collections.abc import Callable

from ctxlint.errors import CtxlintError, format_suggestion

try:
    import tiktoken
except ModuleNotFoundError:
    raise CtxlintError("this tokenizer needs tiktoken, which is not installed. Run `pip install tiktoken`") from None

DOWNLOAD_TIMEOUT_SECONDS = 8


def load_tiktoken_counter(name: str, other_names: tuple[str, ...]) -> Callable[[str], int]:
    """Return a token counter for the encoding `name`, which tiktoken downloads on first use.

    `other_names` are further tokenizer names to suggest if `name` is unknown.
    """
    if name not in tiktoken.list_encoding_names():
        raise CtxlintError(
            f"unknown tokenizer '{name}'{format_suggestion(name, [*other_names, *tiktoken.list_encoding_names()])}"
        )
    results: list[tiktoken.Encoding | Exception] = []

    def load_encoding() -> None:
        try:
            results.append(tiktoken.get_encoding(name))
        except Exception as error:
            results.append(error)

    # tiktoken's download has no timeout, so it runs in a daemon thread that can be abandoned.
    thread = threading.Thread(target=load_encoding, daemon=True)
    thread.start()
    thread.join(DOWNLOAD_TIMEOUT_SECONDS)
    encoding = results[0] if results else TimeoutError()
    if isinstance(encoding, Exception):
        raise CtxlintError(
            f"cannot download tiktoken's {name} vocabulary ({type(encoding).__name__}). Connect once, point "
            "TIKTOKEN_CACHE_DIR at a directory that contains it, or omit --tokenizer to count offline"
        )
    return lambda text: len(encoding.encode_ordinary(text))
