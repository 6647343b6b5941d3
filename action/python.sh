#!/usr/bin/env bash
# Usage: python.sh EXECUTABLE [ARGUMENT...]
# Runs SETUP_PYTHON_PATH, the `python-path` output of actions/setup-python, or a virtual environment created from it.
set -euo pipefail
executable=$1
shift
case ${RUNNER_OS:-} in
  # The build finds libpython only in /opt/hostedtoolcache, and containers and self-hosted runners install it
  # elsewhere. With `update-environment: false`, actions/setup-python does not set this variable.
  Linux) export LD_LIBRARY_PATH="${SETUP_PYTHON_PATH%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" ;;
  Windows) executable=${executable//\\//} ;;
esac
# -E and -s ignore the job's PYTHON* variables and user site-packages, which could name the pull request's files.
exec "$executable" -E -s -B -X utf8 "$@"
