# Cases in which the token totals differ. `launch` and `reads` are ctxlint's tokens minus Claude Code's.
# The test expects exactly this difference, and none in any other case. Remove a line when its cause is fixed.

# Claude Code's prompt names the working directory, and ctxlint counts that line as it is in an empty project.
skill-ancestors: {launch: -4, cause: "the path of the working directory"}
listing-order: {launch: -4, cause: "the path of the working directory"}
settings-from-subfolder: {launch: -4, cause: "the path of the working directory"}
agent-discovery: {launch: -4, cause: "the path of the working directory"}
mcp-ancestors: {launch: -4, cause: "the path of the working directory"}
launch-ancestors: {launch: -6, cause: "the path of the working directory"}
import-outside-start-folder: {launch: -4, cause: "the path of the working directory"}
rules-base-folder: {launch: -4, cause: "the path of the working directory"}
excludes-layers: {launch: -4, cause: "the path of the working directory"}

# Text that Claude Code sends and ctxlint does not count.
launch-worktree: {launch: -257, cause: "the notice about worktrees, and the working directory's path"}
plugin-strict-objects: {launch: -4, cause: "the name of the LSP tool, which a plugin's language server adds"}
mcp-invalid-entry: {launch: -188, cause: "the notice of a server that fails to start"}
paths-relative-to-start: {launch: -4, cause: "the path of the working directory"}
nested-skills-after-read: {reads: -33, cause: "the notices of newly found skills vary"}
size-on-demand-cut: {reads: -28, cause: "the wrapper of a read on this model"}
size-nested-agents: {reads: -71, cause: "the notice around a preview is counted as a truncation notice"}
auto-memory-25000-characters: {launch: -176, cause: "a quote mark before Chinese, and a longer warning"}

# Text that ctxlint counts and Claude Code does not send.
env-disable-attachments: {launch: 15, cause: "autoMemoryDirectory shortens a path in the prompt"}
env-disable-claude-mds: {launch: 15, cause: "autoMemoryDirectory shortens a path in the prompt"}
auto-memory: {launch: 15, cause: "autoMemoryDirectory shortens a path in the prompt"}
auto-memory-200-lines: {launch: 12, cause: "autoMemoryDirectory shortens a path, and the warning varies"}
agents-nested: {reads: 18, cause: "files of one read share a heading"}
plugin-marketplace-in-settings: {launch: 27, cause: "a forced style has a shorter wrapper than a selected one"}

# Changes to Claude Code's built-in prompt are measured one by one, or scaled, and added up.
agent-as-main-thread: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
entry-cap-setting: {launch: -13, cause: "truncated lines of bundled skills are scaled"}
clash-skill-beats-command: {launch: -1, cause: "a skill replaces a bundled one that the Bash tool names"}
terminal-ultracode: {launch: 2, cause: "tokenization at the boundary of its text"}
mcp-tools-dropped: {launch: 2, cause: "the notice of rejected tools"}
mcp-deferred: {launch: 3, cause: "the wrapper of MCP instructions"}
mcp-truncation: {launch: 3, cause: "the wrapper of MCP instructions"}
mcp-deny-rules: {launch: 3, cause: "the wrapper of MCP instructions"}
mcp-env-expansion: {launch: 3, cause: "the wrapper of MCP instructions"}
plugin-mcp: {launch: 3, cause: "the wrapper of MCP instructions"}

# Off by one token at the boundary of a text and its wrapper.
text-crlf: {reads: 1, cause: "tokenization at the boundary of the file and its wrapper"}
size-on-demand-cut-default-model: {reads: -1, cause: "tokenization at the boundary of the file and its wrapper"}

# A main agent gets no git status, and the recorded totals omit it.
plugin-settings-agent: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
plugin-agent-in-manifest: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
plugin-agent-gives-way: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
plugin-agent-last-wins: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
plugin-agent-is-projects: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
agent-memory-project: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
agent-memory-empty: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
agent-initial-prompt: {launch: -168, cause: "a main agent gets no git status, which the recorded totals omit"}
agent-memory-user: {launch: -125, cause: "a main agent gets no git status, and the truncation warning varies"}
setting-no-git-instructions: {launch: -169, cause: "it removes the git status, which the recorded totals omit"}

# Claude Code's notices about directories and symlinks.
skills-folder-plugin-from-subfolder: {launch: -3, cause: "the path of the working directory"}
worktree-inherits: {launch: -257, cause: "the notice about worktrees, and the working directory's path"}
worktree-own: {launch: -257, cause: "the notice about worktrees, and the working directory's path"}
worktree-local-settings: {launch: -257, cause: "the notice about worktrees, and the working directory's path"}
worktree-inherits-scoped-rules: {launch: -251, cause: "the notice about worktrees, and the working directory's path"}
nested-linked-folder-once: {reads: -88, cause: "the notice that a directory has two paths"}
nested-skill-link-repeats: {reads: 6, cause: "the notices of newly found skills vary"}
auto-memory-imported: {launch: 13, cause: "autoMemoryDirectory shortens a path in the prompt"}
