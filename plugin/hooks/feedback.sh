#!/bin/sh
# Passes a PostToolUse event to ctxlint. It always exits with 0, since Claude Code would report anything else.
if command -v ctxlint >/dev/null 2>&1; then
  ctxlint feedback 2>/dev/null
elif grep -Eq '"file_path": *"[^"]*(CLAUDE\.md|AGENTS\.md|\.claude)'; then
  echo '{"systemMessage": "The ctxlint plugin needs the ctxlint command, which is not installed or not on the PATH."}'
fi
exit 0
