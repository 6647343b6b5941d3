# Any file can be an import, and a budget is a sum, so both hooks check the whole project on every commit.
# Without `language_version`, pre-commit installs a hook with its own Python, which may be older than ctxlint requires.
- id: ctxlint
  name: ctxlint
  description: Check what the repository makes Claude Code load against its budgets.
  entry: ctxlint check
  language: python
  language_version: python3.15
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ctxlint-ratchet
  name: ctxlint (since HEAD)
  description: Fail only on findings that this commit adds or makes worse.
  entry: ctxlint check --since HEAD --quiet
  # The runner hides what a passing hook prints unless it is verbose. With --quiet, that is only its warnings.
  verbose: true
  language: python
  language_version: python3.15
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
