# Settings that change Claude Code's own prompt. They have no markers: only the totals are compared.

- name: setting-no-bundled-skills
  files:
    .claude/settings.json: '{"disableBundledSkills": true}'

- name: setting-no-workflow-skill
  files:
    .claude/settings.json: '{"skillOverrides": {"workflow-authoring": "off"}}'

- name: setting-deny-skill
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Skill"]}}'

- name: setting-no-workflows
  files:
    .claude/settings.json: '{"disableWorkflows": true}'

- name: setting-no-workflows-or-bundled-skills
  files:
    .claude/settings.json: '{"disableWorkflows": true, "disableBundledSkills": true}'

- name: setting-deny-agent
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Agent"]}}'

- name: setting-deny-bash
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Bash(*)"]}}'

- name: setting-deny-bash-command
  files:
    .claude/settings.json: '{"permissions": {"deny": ["Bash(rm *)", "bash"]}}'

- name: setting-no-auto-memory
  files:
    .claude/settings.json: '{"autoMemoryEnabled": false}'

- name: setting-no-git-instructions
  files:
    .claude/settings.json: '{"includeGitInstructions": false}'

- name: setting-plan-mode
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "plan"}}'

- name: setting-empty-attribution
  files:
    .claude/settings.json: '{"attribution": {"commit": "", "pr": ""}}'

- name: setting-language
  files:
    .claude/settings.json: '{"language": "japanese"}'

- name: setting-built-in-style
  files:
    .claude/settings.json: '{"outputStyle": "explanatory"}'

- name: setting-no-tool-search
  files:
    .claude/settings.json: '{"env": {"ENABLE_TOOL_SEARCH": "false"}}'
