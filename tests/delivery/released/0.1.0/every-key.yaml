version: 1
rules:
  project-tokens: {limit: 6000}
  max-lines: warning
  stale-reference: off
exclude: [vendor/, tests/fixtures/]
overrides:
  - paths: [legacy/CLAUDE.md]
    rules:
      max-lines: {limit: 400, severity: error}
words:
  skill: [cutover]
  always: [house rules]
prices:
  my-gateway-model: {input: 3, write_5m: 3.75, write_1h: 6, read: 0.3, output: 15}
