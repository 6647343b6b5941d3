# Fails when the latest Claude Code sends something other than the recorded release does.
name: Latest Claude Code
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Install the prerequisites
        # Ubuntu restricts the user namespaces in which Claude Code runs without a network.
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          pip install -e '.[dev,record]'
      - run: python scripts/follow_release.py latest --check
