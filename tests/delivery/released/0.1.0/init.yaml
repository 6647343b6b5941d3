# ctxlint's configuration. `ctxlint explain` lists the rules, and `ctxlint explain RULE` their options.
version: 1
rules:
  project-tokens: {limit: 10000}  # today 2,973; the default is 10,000
  baseline-tokens: {limit: 50000}  # today 19,759; the default is 50,000

# Files that would fail today. `ctxlint slim` shortens long ones; lower their limits after it.
overrides:
  - paths: ["/CLAUDE.md"]
    rules:
      max-lines: {limit: 250}  # today 230

# Findings in these files are silenced. Their tokens still count.
# exclude: [vendor/]
