# The client in a terminal. Each total is the change against an empty project in a terminal, on the same model.

- name: terminal-memory-and-skill
  interactive: true
  files:
    CLAUDE.md: MARK_ROOT
    .claude/skills/ship/SKILL.md: "---\ndescription: MARK_SHIP ships it.\n---\nMARK_BODY"

- name: terminal-deny-rules-are-quoted
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Read(./.env)", "Bash(rm -rf:*)", "WebFetch"]}}'

- name: terminal-without-auto-mode
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "acceptEdits", "deny": ["Read(./.env)"]}}'

- name: terminal-plan-mode-quotes-deny-rules
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "plan", "deny": ["Read(./.env)"]}}'

- name: terminal-model-without-auto-mode
  interactive: true
  model: claude-sonnet-4-5
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Read(./.env)"]}}'

- name: terminal-auto-mode-rules-are-personal
  interactive: true
  files:
    .claude/settings.json: '{"autoMode": {"soft_deny": ["Never touch the till"]}}'
    ~/.claude/settings.json: '{"autoMode": {"hard_deny": ["$defaults", "Never empty the ledger"]}, "permissions": {"deny": ["Bash(rm:*)"]}}'

- name: terminal-denied-tools-with-search-off
  interactive: true
  files:
    .claude/settings.json: '{"env": {"ENABLE_TOOL_SEARCH": "false"}, "permissions": {"deny": ["Bash", "Cron*", "SendMessage"]}}'

- name: terminal-long-prompt-without-memory
  interactive: true
  files:
    .claude/settings.json: '{"env": {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "0"}, "autoMemoryEnabled": false, "permissions": {"deny": ["Agent"]}}'

- name: terminal-short-prompt-on-older-model
  interactive: true
  model: claude-sonnet-4-6
  env: {CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT: "1"}
  files: {}

- name: terminal-ultracode
  interactive: true
  files:
    .claude/settings.json: '{"ultracode": true}'

- name: terminal-ultracode-needs-workflows
  interactive: true
  files:
    .claude/settings.json: '{"ultracode": true, "enableWorkflows": false}'

- name: terminal-powershell
  interactive: true
  env: {CLAUDE_CODE_USE_POWERSHELL_TOOL: "1"}
  files: {}

- name: terminal-setting-ignored-in-project
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"denyInsteadOfPrompting": true}}'

- name: terminal-setting-of-the-users
  interactive: true
  files:
    ~/.claude/settings.json: '{"permissions": {"denyInsteadOfPrompting": true}}'
