#!/usr/bin/env bash
# Installs ctxlint from the action's own checkout. -I keeps Python from importing anything of the pull request's.
set -euo pipefail
cd "$RUNNER_TEMP"
# If this step fails, the Comment step must not find the report of an earlier use in the same job.
rm -f ctxlint.md
launcher=$GITHUB_ACTION_PATH/action/python.sh
bash "$launcher" "$SETUP_PYTHON_PATH" -I -m venv ctxlint
bin=ctxlint/bin && [ -d "$bin" ] || bin=ctxlint/Scripts
exec bash "$launcher" "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
