# Cases for which totals.json has the size of a whole first request: the subagent's if one is called, else the session's.

- name: empty-print
  files:
    .claude/settings.json: '{}'

- name: empty-terminal
  interactive: true
  files:
    .claude/settings.json: '{}'

- name: accept-edits-print
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "acceptEdits"}}'

- name: accept-edits-terminal
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "acceptEdits"}}'

- name: long-prompt-print
  files:
    .claude/settings.json: '{"env": {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "0"}}'

- name: long-prompt-terminal
  interactive: true
  files:
    .claude/settings.json: '{"env": {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "0"}}'

- name: older-model-print
  files:
    .claude/settings.json: '{"env": {"ANTHROPIC_DEFAULT_MODEL": "claude-sonnet-4-6"}}'

- name: older-model-terminal
  interactive: true
  files:
    .claude/settings.json: '{"env": {"ANTHROPIC_DEFAULT_MODEL": "claude-sonnet-4-6"}}'

- name: subagent-preloaded-skill
  subagent: critic
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "acceptEdits"}}'
    CLAUDE.md: Be brief.
    .claude/rules/a.md: Be exact.
    .claude/skills/stock/SKILL.md: "---\ndescription: Takes stock.\n---\nCount the shelves.\n"
    .claude/agents/critic.md: "---\nname: critic\ndescription: Reviews.\nskills: [stock]\n---\nRead it.\n"

- name: subagent-memory
  subagent: critic
  interactive: true
  files:
    .claude/settings.json: '{"permissions": {"defaultMode": "acceptEdits"}}'
    CLAUDE.md: Be brief.
    .claude/rules/a.md: Be exact.
    .claude/skills/stock/SKILL.md: "---\ndescription: Takes stock.\n---\nCount the shelves.\n"
    .claude/agents/critic.md: "---\nname: critic\ndescription: Reviews.\nmemory: project\n---\nRead it.\n"
    .claude/agent-memory/critic/MEMORY.md: [{repeat: "Note {i}.\n", times: 50}]
