#!/usr/bin/env bash
# Runs action/check with the installed Python. -I keeps it from importing anything of the pull request's.
set -euo pipefail
bin=$RUNNER_TEMP/ctxlint/bin && [ -d "$bin" ] || bin=$RUNNER_TEMP/ctxlint/Scripts
exec bash "$GITHUB_ACTION_PATH/action/python.sh" "$bin/python" -I "$GITHUB_ACTION_PATH/action/check"
