# Marketplaces and plugins, lists of MCP servers, worktrees, and files that two paths lead to.

- name: marketplace-plugin-root
  files:
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "{{project}}"}}}}'
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}"}, "installLocation": "{{project}}", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    .claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "p"}], "metadata": {"pluginRoot": "./plugins"}}'
    plugins/p/skills/a/SKILL.md: "---\nname: a\ndescription: MARK_A does a thing\n---\nBody\n"
    CLAUDE.md: "MARK_ROOT\n"

- name: plugin-workflows
  files:
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "{{project}}"}}}}'
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}"}, "installLocation": "{{project}}", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    .claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./plugins/p"}]}'
    plugins/p/.claude-plugin/plugin.json: '{"name": "p"}'
    plugins/p/workflows/wf.js: "export const meta = { name: 'wf', description: 'MARK_WF runs a flow', phases: [] }\n"
    CLAUDE.md: "MARK_ROOT\n"

- name: marketplace-entry-adds-to-manifest
  files:
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "{{project}}"}}}}'
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}"}, "installLocation": "{{project}}", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    .claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./plugins/p", "skills": ["./extra"], "agents": ["./more/g.md"]}]}'
    plugins/p/.claude-plugin/plugin.json: '{"name": "p"}'
    plugins/p/extra/b/SKILL.md: "---\nname: b\ndescription: MARK_B does a thing\n---\nBody\n"
    plugins/p/more/g.md: "---\nname: g\ndescription: MARK_G does a thing\n---\nBody\n"
    CLAUDE.md: "MARK_ROOT\n"

- name: plugin-settings-agent
  files:
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "{{project}}"}}}}'
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}"}, "installLocation": "{{project}}", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    .claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./plugins/p"}]}'
    plugins/p/.claude-plugin/plugin.json: '{"name": "p"}'
    plugins/p/settings.json: '{"agent": "g"}'
    plugins/p/agents/g.md: "---\nname: g\ndescription: MARK_G does a thing\n---\nMARK_BODY Be brief.\n\n"
    CLAUDE.md: "MARK_ROOT\n"

- name: skills-folder-plugin-off-by-default
  files:
    ~/.claude/skills/p/.claude-plugin/plugin.json: '{"name": "p", "defaultEnabled": false}'
    ~/.claude/skills/p/skills/a/SKILL.md: "---\nname: a\ndescription: MARK_A does a thing\n---\nBody\n"
    CLAUDE.md: "MARK_ROOT\n"

- name: mcp-allow-list
  mcp: true
  files:
    .claude/settings.json: '{"allowedMcpServers": [{"serverName": "other"}]}'
    .mcp.json: '{"mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "t.json"]}}}'
    t.json: '{"tools": [{"name": "MARK_TOOL", "description": "d", "inputSchema": {"type": "object"}}]}'
    CLAUDE.md: "MARK_ROOT\n"

- name: mcp-gets-project-dir
  mcp: true
  files:
    .mcp.json: '{"mcpServers": {"s": {"command": "python3", "args": ["-c", "import os,runpy,sys; os.environ[''CLAUDE_PROJECT_DIR'']; sys.argv=[''s'',''t.json'']; runpy.run_path(''{{oracle}}/mcp_stub.py'', run_name=''__main__'')"]}}}'
    t.json: '{"tools": [{"name": "MARK_TOOL", "description": "d", "inputSchema": {"type": "object"}}]}'
    CLAUDE.md: "MARK_ROOT\n"

- name: mcp-root-one-of
  mcp: true
  files:
    .mcp.json: '{"mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "t.json"], "alwaysLoad": true}}}'
    t.json: '{"tools": [{"name": "MARK_TOOL", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"properties": {"a": {"type": "string", "description": "MARK_A"}}, "required": ["a"]}, {"properties": {"b": {"type": "string", "description": "MARK_B"}}, "required": ["b"]}]}}]}'
    CLAUDE.md: "MARK_ROOT\n"

# Marketplaces

- name: marketplace-entry-parts
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"entry@m": true, "manifest@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "entry", "source": "./entry", "skills": ["./more"], "commands": ["./d.md"], "agents": ["./b.md"], "workflows": ["./v.js"]}, {"name": "manifest", "source": "./manifest"}]}'
    m/entry/skills/s/SKILL.md: "---\ndescription: MARK_ENTRY_S\n---\nBody."
    m/entry/commands/c.md: "---\ndescription: MARK_ENTRY_C\n---\nBody."
    m/entry/agents/a.md: "---\nname: a\ndescription: MARK_ENTRY_A\n---\nMARK_ENTRY_A_BODY"
    m/entry/workflows/w.js: "export const meta = { name: 'w', description: 'MARK_ENTRY_W' }\n"
    m/entry/more/t/SKILL.md: "---\ndescription: MARK_ENTRY_MORE_S\n---\nBody."
    m/entry/d.md: "---\ndescription: MARK_ENTRY_MORE_C\n---\nBody."
    m/entry/b.md: "---\nname: b\ndescription: MARK_ENTRY_MORE_A\n---\nMARK_ENTRY_MORE_A_BODY"
    m/entry/v.js: "export const meta = { name: 'v', description: 'MARK_ENTRY_MORE_W' }\n"
    m/manifest/.claude-plugin/plugin.json: '{"name": "manifest", "skills": ["./more"], "commands": ["./d.md"], "agents": ["./b.md"], "workflows": ["./v.js"]}'
    m/manifest/skills/s/SKILL.md: "---\ndescription: MARK_MANIFEST_S\n---\nBody."
    m/manifest/commands/c.md: "---\ndescription: MARK_MANIFEST_C\n---\nBody."
    m/manifest/agents/a.md: "---\nname: a\ndescription: MARK_MANIFEST_A\n---\nMARK_MANIFEST_A_BODY"
    m/manifest/workflows/w.js: "export const meta = { name: 'w', description: 'MARK_MANIFEST_W' }\n"
    m/manifest/more/t/SKILL.md: "---\ndescription: MARK_MANIFEST_MORE_S\n---\nBody."
    m/manifest/d.md: "---\ndescription: MARK_MANIFEST_MORE_C\n---\nBody."
    m/manifest/b.md: "---\nname: b\ndescription: MARK_MANIFEST_MORE_A\n---\nMARK_MANIFEST_MORE_A_BODY"
    m/manifest/v.js: "export const meta = { name: 'v', description: 'MARK_MANIFEST_MORE_W' }\n"

- name: marketplace-strict
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"conflict@m": true, "quiet@m": true, "alone@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "conflict", "source": "./conflict", "strict": false, "skills": []}, {"name": "quiet", "source": "./quiet", "strict": false}, {"name": "alone", "source": "./alone", "strict": false, "skills": ["./skills/s"]}]}'
    m/conflict/.claude-plugin/plugin.json: '{"name": "conflict"}'
    m/conflict/skills/s/SKILL.md: "---\ndescription: MARK_CONFLICT_S\n---\nBody."
    m/quiet/.claude-plugin/plugin.json: '{"name": "quiet"}'
    m/quiet/skills/s/SKILL.md: "---\ndescription: MARK_QUIET_S\n---\nBody."
    m/alone/skills/s/SKILL.md: "---\ndescription: MARK_ALONE_S\n---\nBody."

- name: marketplace-bad-entries
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"author@m": true, "home@m": true, "repo@m": true, "path@m": true, "unknown@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "author", "source": "./author", "author": "me"}, {"name": "home", "source": "./home", "homepage": "nope"}, {"name": "repo", "source": "./repo", "repository": {"url": "x"}}, {"name": "path", "source": "./path", "skills": "skills"}, {"name": "unknown", "source": "./unknown", "colour": 1}]}'
    m/author/.claude-plugin/plugin.json: '{"name": "author"}'
    m/author/skills/s/SKILL.md: "---\ndescription: MARK_AUTHOR_S\n---\nBody."
    m/home/.claude-plugin/plugin.json: '{"name": "home"}'
    m/home/skills/s/SKILL.md: "---\ndescription: MARK_HOME_S\n---\nBody."
    m/repo/.claude-plugin/plugin.json: '{"name": "repo"}'
    m/repo/skills/s/SKILL.md: "---\ndescription: MARK_REPO_S\n---\nBody."
    m/path/.claude-plugin/plugin.json: '{"name": "path"}'
    m/path/skills/s/SKILL.md: "---\ndescription: MARK_PATH_S\n---\nBody."
    m/unknown/.claude-plugin/plugin.json: '{"name": "unknown"}'
    m/unknown/skills/s/SKILL.md: "---\ndescription: MARK_UNKNOWN_S\n---\nBody."

- name: marketplace-sources
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"bare@m": true, "slash@m": true, "dots@m": true, "abs@m": true, "ok@m": true, "out@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "bare", "source": "bare"}, {"name": "slash", "source": "x/../slash"}, {"name": "dots", "source": "./x/../dots"}, {"name": "abs", "source": "{{project}}/m/abs"}, {"name": "ok", "source": "./ok"}, {"name": "out", "source": "./../out"}]}'
    m/bare/.claude-plugin/plugin.json: '{"name": "bare"}'
    m/bare/skills/s/SKILL.md: "---\ndescription: MARK_BARE_S\n---\nBody."
    m/slash/.claude-plugin/plugin.json: '{"name": "slash"}'
    m/slash/skills/s/SKILL.md: "---\ndescription: MARK_SLASH_S\n---\nBody."
    m/dots/.claude-plugin/plugin.json: '{"name": "dots"}'
    m/dots/skills/s/SKILL.md: "---\ndescription: MARK_DOTS_S\n---\nBody."
    m/abs/.claude-plugin/plugin.json: '{"name": "abs"}'
    m/abs/skills/s/SKILL.md: "---\ndescription: MARK_ABS_S\n---\nBody."
    m/ok/.claude-plugin/plugin.json: '{"name": "ok"}'
    m/ok/skills/s/SKILL.md: "---\ndescription: MARK_OK_S\n---\nBody."
    out/skills/s/SKILL.md: "---\ndescription: MARK_OUT\n---\nBody."

- name: marketplace-plugin-root-bare-only
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"bare@m": true, "dot@m": true, "deep@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "bare", "source": "bare"}, {"name": "dot", "source": "./dot"}, {"name": "deep", "source": "g/deep"}], "metadata": {"pluginRoot": "pl/"}}'
    m/dot/.claude-plugin/plugin.json: '{"name": "dot"}'
    m/dot/skills/s/SKILL.md: "---\ndescription: MARK_DOT_S\n---\nBody."
    m/pl/bare/skills/s/SKILL.md: "---\ndescription: MARK_BARE\n---\nBody."
    m/bare/skills/s/SKILL.md: "---\ndescription: MARK_BARETOP\n---\nBody."
    m/pl/dot/skills/s/SKILL.md: "---\ndescription: MARK_DOTIN\n---\nBody."
    m/pl/g/deep/skills/s/SKILL.md: "---\ndescription: MARK_DEEP\n---\nBody."

- name: marketplace-without-owner
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"a@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {}, "plugins": [{"name": "a", "source": "./a"}]}'
    m/a/.claude-plugin/plugin.json: '{"name": "a"}'
    m/a/skills/s/SKILL.md: "---\ndescription: MARK_A_S\n---\nBody."

- name: marketplace-renames
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"old@m": true, "lst@m": ["1.0.0"]}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "new", "source": "./new"}, {"name": "lst", "source": "./lst"}], "renames": {"old": "mid", "mid": "new"}}'
    m/new/.claude-plugin/plugin.json: '{"name": "new"}'
    m/new/skills/s/SKILL.md: "---\ndescription: MARK_NEW_S\n---\nBody."
    m/lst/.claude-plugin/plugin.json: '{"name": "lst"}'
    m/lst/skills/s/SKILL.md: "---\ndescription: MARK_LST_S\n---\nBody."

- name: marketplace-as-file
  files:
    ~/.claude/settings.json: '{"enabledPlugins": {"a@m": true}, "extraKnownMarketplaces": {"m": {"source": {"source": "file", "path": "{{project}}/m/.claude-plugin/marketplace.json"}}}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", "source": "./a"}]}'
    m/a/.claude-plugin/plugin.json: '{"name": "a"}'
    m/a/skills/s/SKILL.md: "---\ndescription: MARK_A_S\n---\nBody."

- name: marketplace-root-with-manifest
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./", "skills": ["./skills/a"]}]}'
    m/skills/a/SKILL.md: "---\ndescription: MARK_A\n---\nBody."
    m/skills/b/SKILL.md: "---\ndescription: MARK_B\n---\nBody."
    m/xs/x/SKILL.md: "---\ndescription: MARK_X\n---\nBody."
    m/ys/y/SKILL.md: "---\ndescription: MARK_Y\n---\nBody."
    m/.claude-plugin/plugin.json: '{"name": "p", "skills": "./ys"}'

- name: marketplace-blocked-by-user
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"a@m": true}, "blockedMarketplaces": [{"source": "directory", "path": "{{project}}/m"}], "strictKnownMarketplaces": [], "strictPluginOnlyCustomization": true}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", "source": "./a"}]}'
    m/a/.claude-plugin/plugin.json: '{"name": "a"}'
    m/a/skills/s/SKILL.md: "---\ndescription: MARK_A_S\n---\nBody."
    .claude/skills/o/SKILL.md: "---\ndescription: MARK_OWN\n---\nBody."

# Plugins

- name: plugin-bad-manifests
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"noname@m": true, "space@m": true, "version@m": true, "objects@m": true, "hooks@m": true, "server@m": true, "option@m": true, "author@m": true, "outside@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "noname", "source": "./noname"}, {"name": "space", "source": "./space"}, {"name": "version", "source": "./version"}, {"name": "objects", "source": "./objects"}, {"name": "hooks", "source": "./hooks"}, {"name": "server", "source": "./server"}, {"name": "option", "source": "./option"}, {"name": "author", "source": "./author"}, {"name": "outside", "source": "./outside"}]}'
    m/noname/skills/s/SKILL.md: "---\ndescription: MARK_NONAME_S\n---\nBody."
    m/space/.claude-plugin/plugin.json: '{"name": "a b"}'
    m/space/skills/s/SKILL.md: "---\ndescription: MARK_SPACE_S\n---\nBody."
    m/version/.claude-plugin/plugin.json: '{"name": "version", "version": 1}'
    m/version/skills/s/SKILL.md: "---\ndescription: MARK_VERSION_S\n---\nBody."
    m/objects/.claude-plugin/plugin.json: '{"name": "objects", "commands": [{"name": "x"}]}'
    m/objects/skills/s/SKILL.md: "---\ndescription: MARK_OBJECTS_S\n---\nBody."
    m/hooks/.claude-plugin/plugin.json: '{"name": "hooks", "hooks": "h.json"}'
    m/hooks/skills/s/SKILL.md: "---\ndescription: MARK_HOOKS_S\n---\nBody."
    m/server/.claude-plugin/plugin.json: '{"name": "server", "mcpServers": {"s": {}}}'
    m/server/skills/s/SKILL.md: "---\ndescription: MARK_SERVER_S\n---\nBody."
    m/option/.claude-plugin/plugin.json: '{"name": "option", "userConfig": {"k": {"type": "string"}}}'
    m/option/skills/s/SKILL.md: "---\ndescription: MARK_OPTION_S\n---\nBody."
    m/author/.claude-plugin/plugin.json: '{"name": "author", "author": "me"}'
    m/author/skills/s/SKILL.md: "---\ndescription: MARK_AUTHOR_S\n---\nBody."
    m/outside/.claude-plugin/plugin.json: '{"name": "outside", "skills": "./../x"}'
    m/outside/skills/s/SKILL.md: "---\ndescription: MARK_OUTSIDE_S\n---\nBody."

- name: plugin-command-map
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "q@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}, {"name": "q", "source": "./q", "commands": {"one": {"source": "./xc/x.md"}, "two": {"content": "MARK_TWO first\nmore"}, "three": {"content": "Body", "description": "MARK_THREE <b>", "argumentHint": "[x]"}, "four": {"source": "./xc/y.md", "description": "MARK_FOUR"}, "five": {"content": "---\ndescription: MARK_FIVE\nname: cinq\nwhen_to_use: now\n---\nBody."}, "six": {"source": "./xc/z.md", "description": "MARK_SIX"}, "seven": {"source": "./xd"}, "eight": {"source": "./xs/x/SKILL.md"}, "nine": {"content": "---\ndescription: MARK_NINE\ndisable-model-invocation: true\n---\nBody."}}}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "commands": {"one": {"source": "./xc/x.md"}, "two": {"content": "MARK_TWO first\nmore"}, "three": {"content": "Body", "description": "MARK_THREE <b>", "argumentHint": "[x]"}, "four": {"source": "./xc/y.md", "description": "MARK_FOUR"}, "five": {"content": "---\ndescription: MARK_FIVE\nname: cinq\nwhen_to_use: now\n---\nBody."}, "six": {"source": "./xc/z.md", "description": "MARK_SIX"}, "seven": {"source": "./xd"}, "eight": {"source": "./xs/x/SKILL.md"}, "nine": {"content": "---\ndescription: MARK_NINE\ndisable-model-invocation: true\n---\nBody."}}}'
    m/p/commands/c.md: "---\ndescription: MARK_P_C\n---\nBody."
    m/p/xc/x.md: "---\ndescription: MARK_P_XC\n---\nBody."
    m/p/xc/y.md: "---\ndescription: MARK_P_Y\n---\nBody."
    m/p/xc/z.md: 'plain'
    m/p/xd/d.md: "---\ndescription: MARK_P_D\n---\nBody."
    m/p/xs/x/SKILL.md: "---\ndescription: MARK_P_XS\n---\nBody."
    m/q/commands/c.md: "---\ndescription: MARK_Q_C\n---\nBody."
    m/q/xc/x.md: "---\ndescription: MARK_Q_XC\n---\nBody."
    m/q/xc/y.md: "---\ndescription: MARK_Q_Y\n---\nBody."
    m/q/xc/z.md: 'plain'
    m/q/xd/d.md: "---\ndescription: MARK_Q_D\n---\nBody."
    m/q/xs/x/SKILL.md: "---\ndescription: MARK_Q_XS\n---\nBody."

- name: plugin-part-names
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "r@m": true, "r3@m": true, "r4@m": true, "r7@m": true, "sy@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}, {"name": "r", "source": "./r"}, {"name": "r3", "source": "./r3"}, {"name": "r4", "source": "./r4"}, {"name": "r7", "source": "./r7"}, {"name": "sy", "source": "./sy"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "agents": ["./agents/d/g.md", "./agents/d/g.md"], "commands": ["./commands/d/c.md", "./commands/e"], "skills": ["./skills/s/SKILL.md", "./k"]}'
    m/p/agents/d/g.md: "---\nname: g\ndescription: MARK_P_G\n---\nMARK_P_G_BODY"
    m/p/commands/d/c.md: "---\ndescription: MARK_P_C\n---\nBody."
    m/p/commands/e/f/h.md: "---\ndescription: MARK_P_H\n---\nBody."
    m/p/k/SKILL.md: "---\ndescription: MARK_P_K\nname: kay\n---\nBody."
    m/p/k/in/SKILL.md: "---\ndescription: MARK_P_IN\n---\nBody."
    m/p/skills/s/SKILL.md: "---\ndescription: MARK_P_S\n---\nBody."
    m/r/.claude-plugin/plugin.json: '{"name": "r"}'
    m/r/SKILL.md: "---\ndescription: MARK_R_ROOT\nname: rooty\n---\nBody."
    m/r3/.claude-plugin/plugin.json: '{"name": "r3", "skills": "./"}'
    m/r3/SKILL.md: "---\ndescription: MARK_R3_ROOT\n---\nBody."
    m/r3/z/SKILL.md: "---\ndescription: MARK_R3_Z\n---\nBody."
    m/r3/skills/s/SKILL.md: "---\ndescription: MARK_R3_S\n---\nBody."
    m/r4/.claude-plugin/plugin.json: '{"name": "r4", "skills": "./x"}'
    m/r4/SKILL.md: "---\ndescription: MARK_R4_ROOT\n---\nBody."
    m/r4/x/z/SKILL.md: "---\ndescription: MARK_R4_Z\n---\nBody."
    m/r7/.claude-plugin/plugin.json: '{"name": "r7", "commands": "./k"}'
    m/r7/k/SKILL.md: "---\ndescription: MARK_R7_K\n---\nBody."
    m/r7/k/o.md: "---\ndescription: MARK_R7_O\n---\nBody."
    m/sy/.claude-plugin/plugin.json: '{"name": "sy"}'
    m/sy/skills/synced/SKILL.md: "---\ndescription: MARK_SY_SY\n---\nBody."

- name: plugin-workflow-paths
  ordered: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "a@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}, {"name": "a", "source": "./a"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p"}'
    m/p/workflows/a.js: "export const meta = { name: 'other', description: 'MARK_P_A' }\n"
    m/p/workflows/d/b.js: "export const meta = { name: 'b', description: 'MARK_P_B' }\n"
    m/p/workflows/c.mjs: "export const meta = { name: 'c', description: 'MARK_P_C' }\n"
    m/p/skills/s/SKILL.md: "---\ndescription: MARK_P_S\n---\nBody."
    m/p/commands/c.md: "---\ndescription: MARK_P_CMD\n---\nBody."
    m/a/.claude-plugin/plugin.json: '{"name": "a", "workflows": ["./x/f.js", "./y"]}'
    m/a/x/f.js: "export const meta = { name: 'f', description: 'MARK_A_F' }\n"
    m/a/x/g.js: "export const meta = { name: 'g', description: 'MARK_A_G' }\n"
    m/a/y/h.js: "export const meta = { name: 'h', description: 'MARK_A_H' }\n"
    m/a/skills/s/SKILL.md: "---\ndescription: MARK_A_S\n---\nBody."
    m/a/commands/c.md: "---\ndescription: MARK_A_CMD\n---\nBody."
    .claude/workflows/z.js: "export const meta = { name: 'z', description: 'MARK_Z' }\n"
    .claude/commands/zz.md: "---\ndescription: MARK_ZZ\n---\nBody."

- name: plugin-workflows-off
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "disableWorkflows": true}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p"}'
    m/p/workflows/a.js: "export const meta = { name: 'other', description: 'MARK_P_A' }\n"
    m/p/skills/s/SKILL.md: "---\ndescription: MARK_P_S\n---\nBody."

- name: plugin-style-paths
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "outputStyle": "p:b"}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "outputStyles": "./x/b.md"}'
    m/p/output-styles/a.md: "---\nforce-for-plugin: true\n---\nMARK_P_DEFAULT"
    m/p/x/b.md: 'MARK_P_B'

- name: plugins-share-folder
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "q@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./"}, {"name": "q", "source": "./"}]}'
    m/skills/a/SKILL.md: "---\ndescription: MARK_A\n---\nBody."
    m/skills/b/SKILL.md: "---\ndescription: MARK_B\n---\nBody."
    m/xs/x/SKILL.md: "---\ndescription: MARK_X\n---\nBody."
    m/ys/y/SKILL.md: "---\ndescription: MARK_Y\n---\nBody."
    m/agents/a.md: "---\nname: a\ndescription: MARK_AG\n---\nMARK_AG_BODY"
    m/commands/c.md: "---\ndescription: MARK_C\n---\nBody."

- name: plugin-links
  symlinks:
    m/q/skills/k: '../../sh/k'
    m/q/skills/o: '../../../out/k'
    m/q/skills/s: '../../p/skills/s'
    m/q/commands/c.md: '../../sh/c.md'
    m/q/agents/a.md: '../../sh/a.md'
    m/q/commands/i.md: '../in/c.md'
    m/q/agents/i.md: '../in/a.md'
    .claude/skills/u: '../../m/p/skills/u'
    .claude/commands/r.md: '../../m/q/commands/r.md'
    .claude/agents/r.md: '../../m/q/agents/r.md'
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "q@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}, {"name": "q", "source": "./q"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p"}'
    m/p/skills/s/SKILL.md: "---\ndescription: MARK_P_S\n---\nBody."
    m/q/.claude-plugin/plugin.json: '{"name": "q"}'
    m/q/commands/r.md: "---\ndescription: MARK_Q_R\n---\nBody."
    m/q/agents/r.md: "---\nname: r\ndescription: MARK_Q_RA\n---\nMARK_Q_RA_BODY"
    m/sh/k/SKILL.md: "---\ndescription: MARK_INMARKET\n---\nBody."
    m/sh/c.md: "---\ndescription: MARK_CM\n---\nBody."
    m/sh/a.md: "---\nname: a\ndescription: MARK_AM\n---\nMARK_AM_BODY"
    out/k/SKILL.md: "---\ndescription: MARK_OUT\n---\nBody."
    m/q/in/c.md: "---\ndescription: MARK_CIN\n---\nBody."
    m/q/in/a.md: "---\nname: in\ndescription: MARK_AIN\n---\nMARK_AIN_BODY"
    m/p/skills/u/SKILL.md: "---\ndescription: MARK_U\n---\nBody."

- name: plugin-dependencies
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"a@m": true, "c@m": true, "f@m": true, "g@m": true, "h@m": true, "i@m": true, "j@m": true, "l@m": true, "n@m": true, "o@m": true, "d@m": false}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}, {"name": "c", "source": "./c"}, {"name": "d", "source": "./d"}, {"name": "f", "source": "./f"}, {"name": "g", "source": "./g"}, {"name": "h", "source": "./h"}, {"name": "i", "source": "./i", "dependencies": ["d"]}, {"name": "j", "source": "./j"}, {"name": "l", "source": "./l"}, {"name": "n", "source": "./n"}, {"name": "o", "source": "./o"}]}'
    m/a/.claude-plugin/plugin.json: '{"name": "a", "dependencies": ["b"]}'
    m/a/skills/s/SKILL.md: "---\ndescription: MARK_A_S\n---\nBody."
    m/b/.claude-plugin/plugin.json: '{"name": "b"}'
    m/b/skills/s/SKILL.md: "---\ndescription: MARK_B_S\n---\nBody."
    m/c/.claude-plugin/plugin.json: '{"name": "c", "dependencies": ["d"]}'
    m/c/skills/s/SKILL.md: "---\ndescription: MARK_C_S\n---\nBody."
    m/d/.claude-plugin/plugin.json: '{"name": "d"}'
    m/d/skills/s/SKILL.md: "---\ndescription: MARK_D_S\n---\nBody."
    m/f/.claude-plugin/plugin.json: '{"name": "f", "dependencies": [{"name": "g", "version": "^2.0.0"}]}'
    m/f/skills/s/SKILL.md: "---\ndescription: MARK_F_S\n---\nBody."
    m/g/.claude-plugin/plugin.json: '{"name": "g", "version": "1.0.0"}'
    m/g/skills/s/SKILL.md: "---\ndescription: MARK_G_S\n---\nBody."
    m/h/.claude-plugin/plugin.json: '{"name": "h", "dependencies": ["g@m"]}'
    m/h/skills/s/SKILL.md: "---\ndescription: MARK_H_S\n---\nBody."
    m/i/.claude-plugin/plugin.json: '{"name": "i"}'
    m/i/skills/s/SKILL.md: "---\ndescription: MARK_I_S\n---\nBody."
    m/j/.claude-plugin/plugin.json: '{"name": "j", "dependencies": ["c"]}'
    m/j/skills/s/SKILL.md: "---\ndescription: MARK_J_S\n---\nBody."
    m/l/.claude-plugin/plugin.json: '{"name": "l", "dependencies": [{"name": "g", "version": "~1.0"}]}'
    m/l/skills/s/SKILL.md: "---\ndescription: MARK_L_S\n---\nBody."
    m/n/.claude-plugin/plugin.json: '{"name": "n", "dependencies": ["o"]}'
    m/n/skills/s/SKILL.md: "---\ndescription: MARK_N_S\n---\nBody."
    m/o/.claude-plugin/plugin.json: '{"name": "o", "dependencies": ["n"]}'
    m/o/skills/s/SKILL.md: "---\ndescription: MARK_O_S\n---\nBody."

- name: plugin-agent-in-manifest
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "settings": {"agent": "g"}}'
    m/p/agents/g.md: "---\nname: g\ndescription: MARK_P_G\n---\nMARK_P_G_BODY"
    m/p/agents/h.md: "---\nname: h\ndescription: MARK_P_H\n---\nMARK_P_H_BODY"

- name: plugin-agent-gives-way
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "agent": "h"}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "settings": {"agent": "g"}}'
    m/p/agents/g.md: "---\nname: g\ndescription: MARK_P_G\n---\nMARK_P_G_BODY"
    m/p/agents/h.md: "---\nname: h\ndescription: MARK_P_H\n---\nMARK_P_H_BODY"

- name: plugin-agent-last-wins
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"q@m": true, "p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": "./q"}, {"name": "p", "source": "./p"}]}'
    m/q/.claude-plugin/plugin.json: '{"name": "q", "settings": {"agent": "q:g"}}'
    m/q/agents/g.md: "---\nname: g\ndescription: MARK_Q_G\n---\nMARK_Q_G_BODY"
    m/q/agents/h.md: "---\nname: h\ndescription: MARK_Q_H\n---\nMARK_Q_H_BODY"
    m/p/.claude-plugin/plugin.json: '{"name": "p", "settings": {"agent": "p:h"}}'
    m/p/agents/g.md: "---\nname: g\ndescription: MARK_P_G\n---\nMARK_P_G_BODY"
    m/p/agents/h.md: "---\nname: h\ndescription: MARK_P_H\n---\nMARK_P_H_BODY"

- name: plugin-agent-is-projects
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "settings": {"agent": "g"}}'
    m/p/agents/g.md: "---\nname: g\ndescription: MARK_P_G\n---\nMARK_P_G_BODY"
    m/p/agents/h.md: "---\nname: h\ndescription: MARK_P_H\n---\nMARK_P_H_BODY"
    .claude/agents/g.md: "---\nname: g\ndescription: MARK_OWN\n---\nMARK_OWN_BODY"

- name: skills-folder-plugin-switches
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"dup@m": true, "dupoff@m": false, "off@skills-dir": false, "on@skills-dir": true, "folder@skills-dir": false, "real2@skills-dir": false, "roff@skills-dir": false}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "dup", "source": "./dup"}, {"name": "dupoff", "source": "./dupoff"}]}'
    m/dup/.claude-plugin/plugin.json: '{"name": "dup"}'
    m/dup/skills/s/SKILL.md: "---\ndescription: MARK_DUP_S\n---\nBody."
    m/dupoff/.claude-plugin/plugin.json: '{"name": "dupoff"}'
    m/dupoff/skills/s/SKILL.md: "---\ndescription: MARK_DUPOFF_S\n---\nBody."
    ~/.claude/skills/off/.claude-plugin/plugin.json: '{"name": "off"}'
    ~/.claude/skills/off/skills/s/SKILL.md: "---\ndescription: MARK_OFF\n---\nBody."
    ~/.claude/skills/on/.claude-plugin/plugin.json: '{"name": "on", "defaultEnabled": false}'
    ~/.claude/skills/on/skills/s/SKILL.md: "---\ndescription: MARK_ON\n---\nBody."
    ~/.claude/skills/folder/.claude-plugin/plugin.json: '{"name": "real"}'
    ~/.claude/skills/folder/skills/s/SKILL.md: "---\ndescription: MARK_FOLDER\n---\nBody."
    ~/.claude/skills/folder2/.claude-plugin/plugin.json: '{"name": "real2"}'
    ~/.claude/skills/folder2/skills/s/SKILL.md: "---\ndescription: MARK_FOLDER2\n---\nBody."
    ~/.claude/skills/dup/.claude-plugin/plugin.json: '{"name": "dup"}'
    ~/.claude/skills/dup/skills/s/SKILL.md: "---\ndescription: MARK_DUP\n---\nBody."
    ~/.claude/skills/dupoff/.claude-plugin/plugin.json: '{"name": "dupoff"}'
    ~/.claude/skills/dupoff/skills/s/SKILL.md: "---\ndescription: MARK_DUPOFF\n---\nBody."
    ~/.claude/skills/r/.claude-plugin/plugin.json: '{"name": "r"}'
    ~/.claude/skills/r/skills/s/SKILL.md: "---\ndescription: MARK_R\n---\nBody."
    ~/.claude/skills/r/SKILL.md: "---\ndescription: MARK_R_ROOT\n---\nBody."
    ~/.claude/skills/roff/.claude-plugin/plugin.json: '{"name": "roff"}'
    ~/.claude/skills/roff/skills/s/SKILL.md: "---\ndescription: MARK_ROFF\n---\nBody."
    ~/.claude/skills/roff/SKILL.md: "---\ndescription: MARK_ROFF_ROOT\n---\nBody."
    ~/.claude/skills/rdot/.claude-plugin/plugin.json: '{"name": "rdot", "skills": ["./"]}'
    ~/.claude/skills/rdot/skills/s/SKILL.md: "---\ndescription: MARK_RDOT\n---\nBody."
    ~/.claude/skills/rdot/SKILL.md: "---\ndescription: MARK_RDOT_ROOT\n---\nBody."
    ~/.claude/skills/dep/.claude-plugin/plugin.json: '{"name": "dep", "dependencies": ["on"]}'
    ~/.claude/skills/dep/skills/s/SKILL.md: "---\ndescription: MARK_DEP\n---\nBody."
    ~/.claude/skills/dep2/.claude-plugin/plugin.json: '{"name": "dep2", "dependencies": ["nope"]}'
    ~/.claude/skills/dep2/skills/s/SKILL.md: "---\ndescription: MARK_DEP2\n---\nBody."
    ~/.claude/skills/.hid/.claude-plugin/plugin.json: '{"name": "hid"}'
    ~/.claude/skills/.hid/skills/s/SKILL.md: "---\ndescription: MARK_.HID\n---\nBody."
    ~/.claude/skills/twin/.claude-plugin/plugin.json: '{"name": "twin"}'
    ~/.claude/skills/twin/skills/s/SKILL.md: "---\ndescription: MARK_TWIN\n---\nBody."
    ~/.claude/skills/twin2/.claude-plugin/plugin.json: '{"name": "twin"}'
    ~/.claude/skills/twin2/skills/s/SKILL.md: "---\ndescription: MARK_TWIN2\n---\nBody."
    .claude/skills/proj/.claude-plugin/plugin.json: '{"name": "twin"}'
    .claude/skills/proj/skills/s/SKILL.md: "---\ndescription: MARK_PROJ\n---\nBody."
    .claude/skills/proj2/.claude-plugin/plugin.json: '{"name": "proj2"}'
    .claude/skills/proj2/skills/s/SKILL.md: "---\ndescription: MARK_PROJ2\n---\nBody."
    ~/.claude/skills/lone/.claude-plugin/plugin.json: '{"name": "lone"}'
    ~/.claude/skills/lone/SKILL.md: "---\ndescription: MARK_LONE\n---\nBody."
    ~/.claude.json: '{"projects": {"{{project}}": {"hasTrustDialogAccepted": true}}}'

- name: skills-folder-plugin-from-subfolder
  cwd: "sub"
  files:
    .claude/skills/top/.claude-plugin/plugin.json: '{"name": "top"}'
    .claude/skills/top/skills/s/SKILL.md: "---\ndescription: MARK_TOP\n---\nBody."
    sub/.claude/skills/here/.claude-plugin/plugin.json: '{"name": "here"}'
    sub/.claude/skills/here/skills/s/SKILL.md: "---\ndescription: MARK_HERE\n---\nBody."
    ~/.claude.json: '{"projects": {"{{project}}": {"hasTrustDialogAccepted": true}}}'

- name: plugin-server-places
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true, "e@m": true, "em@m": true, "ep@m": true, "d1@m": true, "d2@m": true, "d3@m": true, "d4@m": true}, "disabledMcpjsonServers": ["off"]}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}, {"name": "e", "source": "./e", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/a.json"]}}}, {"name": "em", "source": "./em", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/a.json"]}}}, {"name": "ep", "source": "./ep", "mcpServers": "./x.json"}, {"name": "d1", "source": "./d1"}, {"name": "d2", "source": "./d2"}, {"name": "d3", "source": "./d3"}, {"name": "d4", "source": "./d4"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": ["./x.json", {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/c.json"]}}]}'
    m/p/a.json: '{"tools": [{"name": "MARK_P_A", "description": "d"}]}'
    m/p/b.json: '{"tools": [{"name": "MARK_P_B", "description": "d"}]}'
    m/p/c.json: '{"tools": [{"name": "MARK_P_C", "description": "d"}]}'
    m/p/d.json: '{"tools": [{"name": "MARK_P_D", "description": "d"}]}'
    m/p/.mcp.json: '{"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/a.json"]}, "t": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/d.json"]}}'
    m/p/x.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/b.json"]}}}'
    m/e/a.json: '{"tools": [{"name": "MARK_E_A", "description": "d"}]}'
    m/e/b.json: '{"tools": [{"name": "MARK_E_B", "description": "d"}]}'
    m/e/c.json: '{"tools": [{"name": "MARK_E_C", "description": "d"}]}'
    m/e/d.json: '{"tools": [{"name": "MARK_E_D", "description": "d"}]}'
    m/e/.mcp.json: '{"t": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/d.json"]}}'
    m/em/.claude-plugin/plugin.json: '{"name": "em"}'
    m/em/a.json: '{"tools": [{"name": "MARK_EM_A", "description": "d"}]}'
    m/em/b.json: '{"tools": [{"name": "MARK_EM_B", "description": "d"}]}'
    m/em/c.json: '{"tools": [{"name": "MARK_EM_C", "description": "d"}]}'
    m/em/d.json: '{"tools": [{"name": "MARK_EM_D", "description": "d"}]}'
    m/ep/a.json: '{"tools": [{"name": "MARK_EP_A", "description": "d"}]}'
    m/ep/b.json: '{"tools": [{"name": "MARK_EP_B", "description": "d"}]}'
    m/ep/c.json: '{"tools": [{"name": "MARK_EP_C", "description": "d"}]}'
    m/ep/d.json: '{"tools": [{"name": "MARK_EP_D", "description": "d"}]}'
    m/ep/x.json: '{"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${CLAUDE_PLUGIN_ROOT}/b.json"]}}'
    m/d1/.claude-plugin/plugin.json: '{"name": "d1", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "t.json"]}}}'
    m/d2/.claude-plugin/plugin.json: '{"name": "d2", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "t.json"]}}}'
    m/d3/.claude-plugin/plugin.json: '{"name": "d3", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "off.json"]}}}'
    m/d4/.claude-plugin/plugin.json: '{"name": "d4", "mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "env.json"], "env": {"A": "b"}}}}'
    t.json: '{"tools": [{"name": "MARK_T", "description": "d"}]}'
    off.json: '{"tools": [{"name": "MARK_OFF", "description": "d"}]}'
    env.json: '{"tools": [{"name": "MARK_ENV", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"off": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "off.json"]}, "env": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "env.json"]}}}'

# MCP

- name: mcp-lists-join
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "allowedMcpServers": [{"serverName": "u"}, {"serverName": "ps"}]}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"allowedMcpServers": [{"serverName": "a"}]}'
    .claude/settings.local.json: '{"allowedMcpServers": []}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-allow-list-empty
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"allowedMcpServers": []}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-allow-list-commands
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"allowedMcpServers": [{"serverName": "a"}, {"serverCommand": ["python3", "{{oracle}}/mcp_stub.py", "b.json"]}, {"serverCommand": ["python3", "{{oracle}}/mcp_stub.py", "p.json"]}]}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-allow-list-names
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"allowedMcpServers": [{"serverName": "plugin:p:ps"}]}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-deny-list-forms
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}, "deniedMcpServers": [{"serverCommand": ["python3", "{{oracle}}/mcp_stub.py", "${H}.json"]}], "env": {"H": "u"}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"deniedMcpServers": [{"serverCommand": ["python3", "{{oracle}}/mcp_stub.py", "${G}.json"]}], "env": {"G": "a"}}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-deny-list-bad-entries
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    .claude/settings.json: '{"deniedMcpServers": [{"serverName": "a", "serverCommand": ["python3", "{{oracle}}/mcp_stub.py", "a.json"]}, {"serverName": "b"}, "u"]}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-rejected-servers
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "my.s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "b.json"]}}}'
    .claude/settings.json: '{"disabledMcpjsonServers": ["u", "my_s"]}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {}}}'

- name: mcp-rejected-in-client-state
  mcp: true
  files:
    ~/.claude/plugins/known_marketplaces.json: '{"m": {"source": {"source": "directory", "path": "{{project}}/m"}, "installLocation": "{{project}}/m", "lastUpdated": "2026-01-01T00:00:00Z"}}'
    ~/.claude/settings.json: '{"enabledPlugins": {"p@m": true}}'
    m/.claude-plugin/marketplace.json: '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]}'
    m/p/.claude-plugin/plugin.json: '{"name": "p", "mcpServers": {"ps": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "p.json"]}}}'
    a.json: '{"tools": [{"name": "MARK_A", "description": "d"}]}'
    b.json: '{"tools": [{"name": "MARK_B", "description": "d"}]}'
    p.json: '{"tools": [{"name": "MARK_P", "description": "d"}]}'
    u.json: '{"tools": [{"name": "MARK_U", "description": "d"}]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "a.json"]}, "b": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "${F:-b}.json"]}}}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "u.json"]}}, "projects": {"{{project}}": {"disabledMcpjsonServers": ["a"], "disabledMcpServers": ["plugin:p:ps"]}}}'

- name: mcp-root-branches
  mcp: true
  files:
    .mcp.json: '{"mcpServers": {"s": {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "t.json"], "alwaysLoad": true}}}'
    t.json: |
      {"tools": [
       {"name": "MARK_ONE_0", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}]}},
       {"name": "MARK_ALL_1", "description": "d", "inputSchema": {"type": "object", "allOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}], "required": ["z"], "properties": {"z": {}}}},
       {"name": "MARK_ANY_2", "description": "d", "inputSchema": {"type": "object", "anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"a": {"type": "string"}}, "required": ["a"]}], "description": "D", "title": "T", "additionalProperties": false, "$schema": "http://json-schema.org/draft-07/schema#", "$defs": {"x": {}}, "foo": 1}},
       {"name": "MARK_NOREQ_3", "description": "d", "inputSchema": {"type": "object", "anyOf": [{"properties": {"a": {}, "c": {}}}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}, {}]}},
       {"name": "MARK_NOTHING_4", "description": "d", "inputSchema": {"type": "object", "oneOf": [{}, {}]}},
       {"name": "MARK_MIX_5", "description": "d", "inputSchema": {"type": "object", "anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}], "oneOf": [{"properties": {"b": {"type": "string"}}, "required": ["b"]}, {"properties": {"c": {"type": "string"}}, "required": ["c"]}], "allOf": [{"properties": {"d": {"type": "string"}}, "required": ["d"]}]}},
       {"name": "MARK_REF_6", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"$ref": "#/$defs/x"}, {"$ref": "#/definitions/y"}], "$defs": {"x": {"properties": {"a": {"type": "string"}}, "required": ["a"]}}, "definitions": {"y": {"properties": {"b": {"type": "string"}}, "required": ["b"]}}}},
       {"name": "MARK_EMPTY_7", "description": "d", "inputSchema": {"type": "object", "anyOf": []}},
       {"name": "MARK_BAD_8", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"properties": {"a b": {"type": "string"}}, "required": ["a b"]}, {"properties": {"c": {"type": "string"}}, "required": ["c"]}]}},
       {"name": "MARK_ONLYREQ_9", "description": "d", "inputSchema": {"type": "object", "properties": {"a": {}, "b": {}}, "anyOf": [{"required": ["a", "b"]}, {"required": ["b"]}]}},
       {"name": "MARK_NEST_10", "description": "d", "inputSchema": {"type": "object", "allOf": [{"oneOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}]}]}},
       {"name": "MARK_NOTLIST_11", "description": "d", "inputSchema": {"type": "object", "oneOf": {}}},
       {"name": "MARK_BOOL_12", "description": "d", "inputSchema": {"type": "object", "anyOf": [true, {"properties": {"a": {"type": "string"}}, "required": ["a"]}]}},
       {"name": "MARK_NOT_13", "description": "d", "inputSchema": {"type": "object", "not": {"properties": {"a": {"type": "string"}}, "required": ["a"]}, "if": {}}},
       {"name": "MARK_NOTYPE_14", "inputSchema": {"anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}]}},
       {"name": "MARK_NODESC_15", "inputSchema": {"type": "object", "anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}]}},
       {"name": "MARK_DISC_16", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"properties": {"k": {"const": "a", "type": "string"}}, "required": ["k"]}, {"properties": {"k": {"const": "b", "type": "string"}}, "required": ["k"]}, {"properties": {"k": {"const": "a", "type": "string"}}, "required": ["k"]}]}},
       {"name": "MARK_ROOT_17", "description": "d", "inputSchema": {"type": "object", "properties": {"a": {"type": "number"}}, "required": ["zz"], "anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"a": {"type": "null"}}}]}},
       {"name": "MARK_ALL_18", "description": "d", "inputSchema": {"type": "object", "allOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"a": {"minLength": 1}}, "required": ["q"]}]}},
       {"name": "MARK_CROSS_19", "description": "d", "inputSchema": {"type": "object", "allOf": [{"properties": {"a": {"minLength": 1}}}], "oneOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}]}},
       {"name": "MARK_ADDL_20", "description": "d", "inputSchema": {"type": "object", "additionalProperties": {"type": "string"}, "anyOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}]}},
       {"name": "MARK_BOTH_21", "description": "d", "inputSchema": {"type": "object", "oneOf": [{"properties": {"a": {"type": "string"}}, "required": ["a", "k"]}, {"required": ["k"], "properties": {"a": {"type": "number"}}}]}},
       {"name": "MARK_BADROOT_22", "description": "d", "inputSchema": {"type": "object", "properties": {"a b": {}}, "anyOf": [{"properties": {"c": {"type": "string"}}, "required": ["c"]}]}}
      ]}

# Worktrees

- name: worktree-inherits
  cwd: ".claude/worktrees/w"
  files:
    .claude/worktrees/w/.git: "gitdir: {{project}}/.git/worktrees/w\n"
    .git/worktrees/w/gitdir: "{{project}}/.claude/worktrees/w/.git\n"
    .git/worktrees/w/commondir: "../..\n"
    .git/worktrees/w/HEAD: "ref: refs/heads/w\n"
    .claude/skills/sMAIN/SKILL.md: "---\ndescription: MARK_MAIN_SKILL\n---\nBody."
    .claude/commands/cMAIN.md: "---\ndescription: MARK_MAIN_CMD\n---\nBody."
    .claude/agents/a.md: "---\nname: aMAIN\ndescription: MARK_MAIN_AGENT\n---\nMARK_MAIN_AGENT_BODY"
    .claude/workflows/w.js: "export const meta = { name: 'wMAIN', description: 'MARK_MAIN_WF' }\n"
    .claude/output-styles/stMAIN.md: 'MARK_MAIN_STYLE'
    .claude/rules/r.md: 'MARK_MAIN_RULE'
    CLAUDE.md: 'MARK_MAIN_MEM'
    CLAUDE.local.md: 'MARK_MAIN_LOCAL'
    .claude/settings.local.json: '{"outputStyle": "stMAIN"}'

- name: worktree-own
  cwd: ".claude/worktrees/w"
  files:
    .claude/worktrees/w/.git: "gitdir: {{project}}/.git/worktrees/w\n"
    .git/worktrees/w/gitdir: "{{project}}/.claude/worktrees/w/.git\n"
    .git/worktrees/w/commondir: "../..\n"
    .git/worktrees/w/HEAD: "ref: refs/heads/w\n"
    .claude/skills/sMAIN/SKILL.md: "---\ndescription: MARK_MAIN_SKILL\n---\nBody."
    .claude/commands/cMAIN.md: "---\ndescription: MARK_MAIN_CMD\n---\nBody."
    .claude/agents/a.md: "---\nname: aMAIN\ndescription: MARK_MAIN_AGENT\n---\nMARK_MAIN_AGENT_BODY"
    .claude/workflows/w.js: "export const meta = { name: 'wMAIN', description: 'MARK_MAIN_WF' }\n"
    .claude/output-styles/stMAIN.md: 'MARK_MAIN_STYLE'
    .claude/rules/r.md: 'MARK_MAIN_RULE'
    CLAUDE.md: 'MARK_MAIN_MEM'
    CLAUDE.local.md: 'MARK_MAIN_LOCAL'
    .claude/settings.local.json: '{"outputStyle": "stMAIN"}'
    .claude/worktrees/w/.claude/skills/sOWN/SKILL.md: "---\ndescription: MARK_OWN_SKILL\n---\nBody."
    .claude/worktrees/w/.claude/commands/cOWN.md: "---\ndescription: MARK_OWN_CMD\n---\nBody."
    .claude/worktrees/w/.claude/agents/a.md: "---\nname: aOWN\ndescription: MARK_OWN_AGENT\n---\nMARK_OWN_AGENT_BODY"
    .claude/worktrees/w/.claude/workflows/w.js: "export const meta = { name: 'wOWN', description: 'MARK_OWN_WF' }\n"
    .claude/worktrees/w/.claude/output-styles/stOWN.md: 'MARK_OWN_STYLE'
    .claude/worktrees/w/.claude/rules/r.md: 'MARK_OWN_RULE'
    .claude/worktrees/w/CLAUDE.md: 'MARK_OWN_MEM'
    .claude/worktrees/w/CLAUDE.local.md: 'MARK_OWN_LOCAL'

- name: worktree-local-settings
  cwd: ".claude/worktrees/w"
  files:
    .claude/worktrees/w/.git: "gitdir: {{project}}/.git/worktrees/w\n"
    .git/worktrees/w/gitdir: "{{project}}/.claude/worktrees/w/.git\n"
    .git/worktrees/w/commondir: "../..\n"
    .git/worktrees/w/HEAD: "ref: refs/heads/w\n"
    .claude/skills/sMAIN/SKILL.md: "---\ndescription: MARK_MAIN_SKILL\n---\nBody."
    .claude/commands/cMAIN.md: "---\ndescription: MARK_MAIN_CMD\n---\nBody."
    .claude/agents/a.md: "---\nname: aMAIN\ndescription: MARK_MAIN_AGENT\n---\nMARK_MAIN_AGENT_BODY"
    .claude/workflows/w.js: "export const meta = { name: 'wMAIN', description: 'MARK_MAIN_WF' }\n"
    .claude/output-styles/stMAIN.md: 'MARK_MAIN_STYLE'
    .claude/rules/r.md: 'MARK_MAIN_RULE'
    CLAUDE.md: 'MARK_MAIN_MEM'
    CLAUDE.local.md: 'MARK_MAIN_LOCAL'
    .claude/settings.local.json: '{"outputStyle": "stMAIN"}'
    .claude/worktrees/w/.claude/settings.local.json: '{"outputStyle": "Learning", "skillOverrides": {"sMAIN": "off"}}'

- name: read-in-worktree
  read: [".claude/worktrees/w/src/a.py"]
  files:
    .claude/worktrees/w/.git: "gitdir: {{project}}/.git/worktrees/w\n"
    .git/worktrees/w/gitdir: "{{project}}/.claude/worktrees/w/.git\n"
    .git/worktrees/w/commondir: "../..\n"
    .git/worktrees/w/HEAD: "ref: refs/heads/w\n"
    .claude/commands/cMAIN.md: "---\ndescription: MARK_MAIN_CMD\n---\nBody."
    .claude/agents/a.md: "---\nname: aMAIN\ndescription: MARK_MAIN_AGENT\n---\nMARK_MAIN_AGENT_BODY"
    .claude/workflows/w.js: "export const meta = { name: 'wMAIN', description: 'MARK_MAIN_WF' }\n"
    .claude/output-styles/stMAIN.md: 'MARK_MAIN_STYLE'
    .claude/rules/r.md: 'MARK_MAIN_RULE'
    CLAUDE.md: 'MARK_MAIN_MEM'
    CLAUDE.local.md: 'MARK_MAIN_LOCAL'
    .claude/worktrees/w/.claude/commands/cWT.md: "---\ndescription: MARK_WT_CMD\n---\nBody."
    .claude/worktrees/w/.claude/agents/a.md: "---\nname: aWT\ndescription: MARK_WT_AGENT\n---\nMARK_WT_AGENT_BODY"
    .claude/worktrees/w/.claude/workflows/w.js: "export const meta = { name: 'wWT', description: 'MARK_WT_WF' }\n"
    .claude/worktrees/w/.claude/output-styles/stWT.md: 'MARK_WT_STYLE'
    .claude/worktrees/w/.claude/rules/r.md: 'MARK_WT_RULE'
    .claude/worktrees/w/CLAUDE.md: 'MARK_WT_MEM'
    .claude/worktrees/w/CLAUDE.local.md: 'MARK_WT_LOCAL'
    .claude/worktrees/w/src/a.py: 'x'
    .claude/worktrees/w/src/CLAUDE.md: 'MARK_SRC'
    .claude/rules/s.md: "---\npaths: \"*.py\"\n---\nMARK_MAINSCOPED"
    .claude/worktrees/w/.claude/rules/s.md: "---\npaths: \"*.py\"\n---\nMARK_WTSCOPED"
    .claude/CLAUDE.md: 'MARK_DOT'
    .claude/worktrees/CLAUDE.md: 'MARK_WTS'

- name: read-in-worktree-rules
  read: [".claude/worktrees/w/src/a.py", "p/.claude/worktrees/w/src/a.py"]
  files:
    .claude/worktrees/w/src/a.py: 'x'
    p/.claude/worktrees/w/src/a.py: 'x'
    ~/.claude/rules/u.md: "---\npaths: \"src/*.py\"\n---\nMARK_U"
    ~/.claude/rules/v.md: "---\npaths: \".claude/**\"\n---\nMARK_V"
    p/.claude/rules/r.md: "---\npaths: \"src/*.py\"\n---\nMARK_PR"
    .claude/rules/r.md: "---\npaths: \"p/src/*.py\"\n---\nMARK_TOP"
    .claude/worktrees/w/src/.claude/rules/n.md: "---\npaths: \"/a.py\"\n---\nMARK_N"

- name: read-in-worktree-copies
  read: [".claude/worktrees/w/src/a.py", "lib/a.py", ".claude/worktrees/w/lib/a.py"]
  files:
    .claude/worktrees/w/src/a.py: 'x'
    CLAUDE.md: '@d.md'
    d.md: 'MARK_D'
    .claude/worktrees/w/d.md: 'MARK_D'
    .claude/worktrees/w/src/CLAUDE.md: 'MARK_S @../d.md'
    lib/CLAUDE.md: 'MARK_SAME'
    .claude/worktrees/w/lib/CLAUDE.md: 'MARK_SAME'
    lib/a.py: 'x'
    .claude/worktrees/w/lib/a.py: 'x'

# Two paths to one file

- name: agents-two-paths
  symlinks:
    ~/.claude/CLAUDE.md: '{{project}}/AGENTS.md'
  files:
    AGENTS.md: 'MARK_G'

- name: agents-imports-scoped-rule
  files:
    x.py: 'x'
    AGENTS.md: 'MARK_G @.claude/rules/a.md'
    .claude/rules/a.md: "---\npaths: \"*.py\"\n---\nMARK_R"

- name: agents-off-by-link
  symlinks:
    ~/.claude/CLAUDE.md: '{{project}}/CLAUDE.md'
  files:
    CLAUDE.md: 'MARK_A'
    AGENTS.md: 'MARK_G'

- name: agents-nested-link-once
  read: ["a/b/x.py"]
  symlinks:
    a/b/AGENTS.md: '../AGENTS.md'
  files:
    a/b/x.py: 'x'
    a/AGENTS.md: 'MARK_A'

- name: agents-nested-same-text-above
  read: ["a/b/x.py"]
  files:
    a/b/x.py: 'x'
    a/CLAUDE.md: 'MARK_A'
    a/b/AGENTS.md: 'MARK_A'

- name: nested-linked-folder-once
  read: ["a/x.py", "b/y.py"]
  symlinks:
    b: 'a'
  files:
    a/CLAUDE.md: 'MARK_A'
    a/x.py: 'x'
    a/y.py: 'y'

- name: nested-and-scoped-once
  read: ["a/x.py"]
  symlinks:
    .claude/rules/r.md: '../../d.md'
    a/CLAUDE.md: '../d.md'
  files:
    a/x.py: 'x'
    d.md: "---\npaths: \"*.py\"\n---\nMARK_R"

- name: nested-skill-link-repeats
  read: ["a/x.py", "b/x.py"]
  symlinks:
    b/.claude/skills/t: '../../../a/.claude/skills/s'
  files:
    a/x.py: 'x'
    b/x.py: 'x'
    a/.claude/skills/s/SKILL.md: "---\ndescription: MARK_S\n---\nBody."

- name: auto-memory-imported
  files:
    CLAUDE.md: '@mem/MEMORY.md'
    mem/MEMORY.md: 'MARK_M'
    .claude/settings.local.json: '{"autoMemoryDirectory": "{{project}}/mem"}'

- name: plugin-strict-objects
  files:
    ~/.claude/skills/p0/.claude-plugin/plugin.json: '{"name": "p0", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "args": []}}}'
    ~/.claude/skills/p0/skills/s/SKILL.md: "---\ndescription: MARK_0\n---\n"
    ~/.claude/skills/p1/.claude-plugin/plugin.json: '{"name": "p1", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "args": "a"}}}'
    ~/.claude/skills/p1/skills/s/SKILL.md: "---\ndescription: MARK_1\n---\n"
    ~/.claude/skills/p2/.claude-plugin/plugin.json: '{"name": "p2", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "args": [""]}}}'
    ~/.claude/skills/p2/skills/s/SKILL.md: "---\ndescription: MARK_2\n---\n"
    ~/.claude/skills/p3/.claude-plugin/plugin.json: '{"name": "p3", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "transport": "socket"}}}'
    ~/.claude/skills/p3/skills/s/SKILL.md: "---\ndescription: MARK_3\n---\n"
    ~/.claude/skills/p4/.claude-plugin/plugin.json: '{"name": "p4", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "env": {"a": "b"}}}}'
    ~/.claude/skills/p4/skills/s/SKILL.md: "---\ndescription: MARK_4\n---\n"
    ~/.claude/skills/p5/.claude-plugin/plugin.json: '{"name": "p5", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "env": []}}}'
    ~/.claude/skills/p5/skills/s/SKILL.md: "---\ndescription: MARK_5\n---\n"
    ~/.claude/skills/p6/.claude-plugin/plugin.json: '{"name": "p6", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "initializationOptions": 1}}}'
    ~/.claude/skills/p6/skills/s/SKILL.md: "---\ndescription: MARK_6\n---\n"
    ~/.claude/skills/p7/.claude-plugin/plugin.json: '{"name": "p7", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "settings": {}}}}'
    ~/.claude/skills/p7/skills/s/SKILL.md: "---\ndescription: MARK_7\n---\n"
    ~/.claude/skills/p8/.claude-plugin/plugin.json: '{"name": "p8", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "workspaceFolder": "a"}}}'
    ~/.claude/skills/p8/skills/s/SKILL.md: "---\ndescription: MARK_8\n---\n"
    ~/.claude/skills/p9/.claude-plugin/plugin.json: '{"name": "p9", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "startupTimeout": 5}}}'
    ~/.claude/skills/p9/skills/s/SKILL.md: "---\ndescription: MARK_9\n---\n"
    ~/.claude/skills/p10/.claude-plugin/plugin.json: '{"name": "p10", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "startupTimeout": 1.5}}}'
    ~/.claude/skills/p10/skills/s/SKILL.md: "---\ndescription: MARK_10\n---\n"
    ~/.claude/skills/p11/.claude-plugin/plugin.json: '{"name": "p11", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "shutdownTimeout": 5}}}'
    ~/.claude/skills/p11/skills/s/SKILL.md: "---\ndescription: MARK_11\n---\n"
    ~/.claude/skills/p12/.claude-plugin/plugin.json: '{"name": "p12", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "requestTimeout": 5}}}'
    ~/.claude/skills/p12/skills/s/SKILL.md: "---\ndescription: MARK_12\n---\n"
    ~/.claude/skills/p13/.claude-plugin/plugin.json: '{"name": "p13", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "requestTimeout": 0}}}'
    ~/.claude/skills/p13/skills/s/SKILL.md: "---\ndescription: MARK_13\n---\n"
    ~/.claude/skills/p14/.claude-plugin/plugin.json: '{"name": "p14", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "restartOnCrash": true}}}'
    ~/.claude/skills/p14/skills/s/SKILL.md: "---\ndescription: MARK_14\n---\n"
    ~/.claude/skills/p15/.claude-plugin/plugin.json: '{"name": "p15", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "maxRestarts": 0}}}'
    ~/.claude/skills/p15/skills/s/SKILL.md: "---\ndescription: MARK_15\n---\n"
    ~/.claude/skills/p16/.claude-plugin/plugin.json: '{"name": "p16", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "maxRestarts": 3}}}'
    ~/.claude/skills/p16/skills/s/SKILL.md: "---\ndescription: MARK_16\n---\n"
    ~/.claude/skills/p17/.claude-plugin/plugin.json: '{"name": "p17", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "diagnostics": "no"}}}'
    ~/.claude/skills/p17/skills/s/SKILL.md: "---\ndescription: MARK_17\n---\n"
    ~/.claude/skills/p18/.claude-plugin/plugin.json: '{"name": "p18", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "name": "n"}}}'
    ~/.claude/skills/p18/skills/s/SKILL.md: "---\ndescription: MARK_18\n---\n"
    ~/.claude/skills/p19/.claude-plugin/plugin.json: '{"name": "p19", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "languages": []}}}'
    ~/.claude/skills/p19/skills/s/SKILL.md: "---\ndescription: MARK_19\n---\n"
    ~/.claude/skills/p20/.claude-plugin/plugin.json: '{"name": "p20", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "timeout": 5}}}'
    ~/.claude/skills/p20/skills/s/SKILL.md: "---\ndescription: MARK_20\n---\n"
    ~/.claude/skills/p21/.claude-plugin/plugin.json: '{"name": "p21", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "cwd": "a"}}}'
    ~/.claude/skills/p21/skills/s/SKILL.md: "---\ndescription: MARK_21\n---\n"
    ~/.claude/skills/p22/.claude-plugin/plugin.json: '{"name": "p22", "lspServers": {"z": {"command": "a b", "extensionToLanguage": {".zz": "zz"}}}}'
    ~/.claude/skills/p22/skills/s/SKILL.md: "---\ndescription: MARK_22\n---\n"
    ~/.claude/skills/p23/.claude-plugin/plugin.json: '{"name": "p23", "lspServers": {"z": {"command": 1, "extensionToLanguage": {".zz": "zz"}}}}'
    ~/.claude/skills/p23/skills/s/SKILL.md: "---\ndescription: MARK_23\n---\n"
    ~/.claude/skills/p24/.claude-plugin/plugin.json: '{"name": "p24", "lspServers": {"z": {"command": "true", "extensionToLanguage": {"zz": "zz"}}}}'
    ~/.claude/skills/p24/skills/s/SKILL.md: "---\ndescription: MARK_24\n---\n"
    ~/.claude/skills/p25/.claude-plugin/plugin.json: '{"name": "p25", "lspServers": {"z": {"command": "true", "extensionToLanguage": {".zz": 1}}}}'
    ~/.claude/skills/p25/skills/s/SKILL.md: "---\ndescription: MARK_25\n---\n"
    ~/.claude/skills/p26/.claude-plugin/plugin.json: '{"name": "p26", "lspServers": {"z": {"extensionToLanguage": {".zz": "zz"}}}}'
    ~/.claude/skills/p26/skills/s/SKILL.md: "---\ndescription: MARK_26\n---\n"
    ~/.claude/skills/p27/.claude-plugin/plugin.json: '{"name": "p27", "lspServers": [{"z": {"command": "true", "extensionToLanguage": {".zz": "zz"}, "x": 1}}]}'
    ~/.claude/skills/p27/skills/s/SKILL.md: "---\ndescription: MARK_27\n---\n"
    ~/.claude/skills/p28/.claude-plugin/plugin.json: '{"name": "p28", "lspServers": {}}'
    ~/.claude/skills/p28/skills/s/SKILL.md: "---\ndescription: MARK_28\n---\n"
    ~/.claude/skills/p29/.claude-plugin/plugin.json: '{"name": "p29", "channels": [{"server": "x"}]}'
    ~/.claude/skills/p29/skills/s/SKILL.md: "---\ndescription: MARK_29\n---\n"
    ~/.claude/skills/p30/.claude-plugin/plugin.json: '{"name": "p30", "channels": [{"server": "x", "displayName": 1}]}'
    ~/.claude/skills/p30/skills/s/SKILL.md: "---\ndescription: MARK_30\n---\n"
    ~/.claude/skills/p31/.claude-plugin/plugin.json: '{"name": "p31", "channels": [{"server": "x", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "x": 1}}}]}'
    ~/.claude/skills/p31/skills/s/SKILL.md: "---\ndescription: MARK_31\n---\n"
    ~/.claude/skills/p32/.claude-plugin/plugin.json: '{"name": "p32", "channels": [{}]}'
    ~/.claude/skills/p32/skills/s/SKILL.md: "---\ndescription: MARK_32\n---\n"
    ~/.claude/skills/p33/.claude-plugin/plugin.json: '{"name": "p33", "channels": ["x"]}'
    ~/.claude/skills/p33/skills/s/SKILL.md: "---\ndescription: MARK_33\n---\n"
    ~/.claude/skills/p34/.claude-plugin/plugin.json: '{"name": "p34", "channels": []}'
    ~/.claude/skills/p34/skills/s/SKILL.md: "---\ndescription: MARK_34\n---\n"
    ~/.claude/skills/p35/.claude-plugin/plugin.json: '{"name": "p35", "monitors": [{"name": "a", "command": "true", "description": "d"}]}'
    ~/.claude/skills/p35/skills/s/SKILL.md: "---\ndescription: MARK_35\n---\n"
    ~/.claude/skills/p36/.claude-plugin/plugin.json: '{"name": "p36", "monitors": [{"name": "a", "command": "true", "description": "d", "x": 1}]}'
    ~/.claude/skills/p36/skills/s/SKILL.md: "---\ndescription: MARK_36\n---\n"
    ~/.claude/skills/p37/.claude-plugin/plugin.json: '{"name": "p37", "monitors": [{"name": "a", "command": "true", "description": "d", "when": "always"}]}'
    ~/.claude/skills/p37/skills/s/SKILL.md: "---\ndescription: MARK_37\n---\n"
    ~/.claude/skills/p38/.claude-plugin/plugin.json: '{"name": "p38", "monitors": [{"name": "a", "command": "true", "description": "d", "when": "x"}]}'
    ~/.claude/skills/p38/skills/s/SKILL.md: "---\ndescription: MARK_38\n---\n"
    ~/.claude/skills/p39/.claude-plugin/plugin.json: '{"name": "p39", "monitors": [{"name": "a", "description": "d"}]}'
    ~/.claude/skills/p39/skills/s/SKILL.md: "---\ndescription: MARK_39\n---\n"
    ~/.claude/skills/p40/.claude-plugin/plugin.json: '{"name": "p40", "monitors": [{"name": "a", "command": "true", "description": "d"}, {"name": "a", "command": "true", "description": "d"}]}'
    ~/.claude/skills/p40/skills/s/SKILL.md: "---\ndescription: MARK_40\n---\n"
    ~/.claude/skills/p41/.claude-plugin/plugin.json: '{"name": "p41", "monitors": "m.json"}'
    ~/.claude/skills/p41/skills/s/SKILL.md: "---\ndescription: MARK_41\n---\n"
    ~/.claude/skills/p42/.claude-plugin/plugin.json: '{"name": "p42", "monitors": {"name": "a", "command": "true", "description": "d"}}'
    ~/.claude/skills/p42/skills/s/SKILL.md: "---\ndescription: MARK_42\n---\n"
    ~/.claude/skills/p43/.claude-plugin/plugin.json: '{"name": "p43", "monitors": [{"name": "", "command": "true", "description": "d"}]}'
    ~/.claude/skills/p43/skills/s/SKILL.md: "---\ndescription: MARK_43\n---\n"
    ~/.claude/skills/p44/.claude-plugin/plugin.json: '{"name": "p44", "experimental": {"monitors": [{"name": "a", "command": "true", "description": "d", "x": 1}]}}'
    ~/.claude/skills/p44/skills/s/SKILL.md: "---\ndescription: MARK_44\n---\n"
    ~/.claude/skills/p45/.claude-plugin/plugin.json: '{"name": "p45", "experimental": {"monitors": [{"name": "a", "command": "true", "description": "d", "when": "on-skill-invoke:a"}]}}'
    ~/.claude/skills/p45/skills/s/SKILL.md: "---\ndescription: MARK_45\n---\n"
    ~/.claude/skills/p46/.claude-plugin/plugin.json: '{"name": "p46", "experimental": {"monitors": [{"command": "true", "description": "d"}]}}'
    ~/.claude/skills/p46/skills/s/SKILL.md: "---\ndescription: MARK_46\n---\n"
    ~/.claude/skills/p47/.claude-plugin/plugin.json: '{"name": "p47", "experimental": {"monitors": [{"name": "a", "command": "true"}]}}'
    ~/.claude/skills/p47/skills/s/SKILL.md: "---\ndescription: MARK_47\n---\n"
    ~/.claude/skills/p48/.claude-plugin/plugin.json: '{"name": "p48", "experimental": {"monitors": "./m.json"}}'
    ~/.claude/skills/p48/skills/s/SKILL.md: "---\ndescription: MARK_48\n---\n"
    ~/.claude/skills/p49/.claude-plugin/plugin.json: '{"name": "p49", "experimental": {"monitors": "./m"}}'
    ~/.claude/skills/p49/skills/s/SKILL.md: "---\ndescription: MARK_49\n---\n"
    ~/.claude/skills/p50/.claude-plugin/plugin.json: '{"name": "p50", "experimental": {"monitors": ["./m.json"]}}'
    ~/.claude/skills/p50/skills/s/SKILL.md: "---\ndescription: MARK_50\n---\n"
    ~/.claude/skills/p51/.claude-plugin/plugin.json: '{"name": "p51", "experimental": {"x": 1}}'
    ~/.claude/skills/p51/skills/s/SKILL.md: "---\ndescription: MARK_51\n---\n"
    ~/.claude/skills/p52/.claude-plugin/plugin.json: '{"name": "p52", "experimental": []}'
    ~/.claude/skills/p52/skills/s/SKILL.md: "---\ndescription: MARK_52\n---\n"
    ~/.claude/skills/p53/.claude-plugin/plugin.json: '{"name": "p53", "experimental": {"themes": "t"}}'
    ~/.claude/skills/p53/skills/s/SKILL.md: "---\ndescription: MARK_53\n---\n"
    ~/.claude/skills/p54/.claude-plugin/plugin.json: '{"name": "p54", "userConfig": {"a": {"type": "number", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p54/skills/s/SKILL.md: "---\ndescription: MARK_54\n---\n"
    ~/.claude/skills/p55/.claude-plugin/plugin.json: '{"name": "p55", "userConfig": {"a": {"type": "directory", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p55/skills/s/SKILL.md: "---\ndescription: MARK_55\n---\n"
    ~/.claude/skills/p56/.claude-plugin/plugin.json: '{"name": "p56", "userConfig": {"a": {"type": "integer", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p56/skills/s/SKILL.md: "---\ndescription: MARK_56\n---\n"
    ~/.claude/skills/p57/.claude-plugin/plugin.json: '{"name": "p57", "userConfig": {"a": {"type": "select", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p57/skills/s/SKILL.md: "---\ndescription: MARK_57\n---\n"
    ~/.claude/skills/p58/.claude-plugin/plugin.json: '{"name": "p58", "userConfig": {"a": {"type": "object", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p58/skills/s/SKILL.md: "---\ndescription: MARK_58\n---\n"
    ~/.claude/skills/p59/.claude-plugin/plugin.json: '{"name": "p59", "userConfig": {"a": {"type": "string", "title": 1, "description": "d"}}}'
    ~/.claude/skills/p59/skills/s/SKILL.md: "---\ndescription: MARK_59\n---\n"
    ~/.claude/skills/p60/.claude-plugin/plugin.json: '{"name": "p60", "userConfig": {"a": {"type": "string", "title": "t", "description": 1}}}'
    ~/.claude/skills/p60/skills/s/SKILL.md: "---\ndescription: MARK_60\n---\n"
    ~/.claude/skills/p61/.claude-plugin/plugin.json: '{"name": "p61", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "sensitive": 1}}}'
    ~/.claude/skills/p61/skills/s/SKILL.md: "---\ndescription: MARK_61\n---\n"
    ~/.claude/skills/p62/.claude-plugin/plugin.json: '{"name": "p62", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "default": {}}}}'
    ~/.claude/skills/p62/skills/s/SKILL.md: "---\ndescription: MARK_62\n---\n"
    ~/.claude/skills/p63/.claude-plugin/plugin.json: '{"name": "p63", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "default": [1]}}}'
    ~/.claude/skills/p63/skills/s/SKILL.md: "---\ndescription: MARK_63\n---\n"
    ~/.claude/skills/p64/.claude-plugin/plugin.json: '{"name": "p64", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "default": 1}}}'
    ~/.claude/skills/p64/skills/s/SKILL.md: "---\ndescription: MARK_64\n---\n"
    ~/.claude/skills/p65/.claude-plugin/plugin.json: '{"name": "p65", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "max": 1}}}'
    ~/.claude/skills/p65/skills/s/SKILL.md: "---\ndescription: MARK_65\n---\n"
    ~/.claude/skills/p66/.claude-plugin/plugin.json: '{"name": "p66", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": ["a"], "default": "a"}}}'
    ~/.claude/skills/p66/skills/s/SKILL.md: "---\ndescription: MARK_66\n---\n"
    ~/.claude/skills/p67/.claude-plugin/plugin.json: '{"name": "p67", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": ["a"]}}}'
    ~/.claude/skills/p67/skills/s/SKILL.md: "---\ndescription: MARK_67\n---\n"
    ~/.claude/skills/p68/.claude-plugin/plugin.json: '{"name": "p68", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": ["a"], "required": true}}}'
    ~/.claude/skills/p68/skills/s/SKILL.md: "---\ndescription: MARK_68\n---\n"
    ~/.claude/skills/p69/.claude-plugin/plugin.json: '{"name": "p69", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": []}}}'
    ~/.claude/skills/p69/skills/s/SKILL.md: "---\ndescription: MARK_69\n---\n"
    ~/.claude/skills/p70/.claude-plugin/plugin.json: '{"name": "p70", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": "a"}}}'
    ~/.claude/skills/p70/skills/s/SKILL.md: "---\ndescription: MARK_70\n---\n"
    ~/.claude/skills/p71/.claude-plugin/plugin.json: '{"name": "p71", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "options": ["a"], "default": "b"}}}'
    ~/.claude/skills/p71/skills/s/SKILL.md: "---\ndescription: MARK_71\n---\n"
    ~/.claude/skills/p72/.claude-plugin/plugin.json: '{"name": "p72", "userConfig": {"a": {"type": "number", "title": "t", "description": "d", "options": [1], "default": 1}}}'
    ~/.claude/skills/p72/skills/s/SKILL.md: "---\ndescription: MARK_72\n---\n"
    ~/.claude/skills/p73/.claude-plugin/plugin.json: '{"name": "p73", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "placeholder": "a"}}}'
    ~/.claude/skills/p73/skills/s/SKILL.md: "---\ndescription: MARK_73\n---\n"
    ~/.claude/skills/p74/.claude-plugin/plugin.json: '{"name": "p74", "userConfig": {"a": {"type": "string", "title": "t", "description": "d", "pattern": "a"}}}'
    ~/.claude/skills/p74/skills/s/SKILL.md: "---\ndescription: MARK_74\n---\n"
    ~/.claude/skills/p75/.claude-plugin/plugin.json: '{"name": "p75", "userConfig": {"a-b": {"type": "string", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p75/skills/s/SKILL.md: "---\ndescription: MARK_75\n---\n"
    ~/.claude/skills/p76/.claude-plugin/plugin.json: '{"name": "p76", "userConfig": {"a_b": {"type": "string", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p76/skills/s/SKILL.md: "---\ndescription: MARK_76\n---\n"
    ~/.claude/skills/p77/.claude-plugin/plugin.json: '{"name": "p77", "userConfig": {"_a": {"type": "string", "title": "t", "description": "d"}}}'
    ~/.claude/skills/p77/skills/s/SKILL.md: "---\ndescription: MARK_77\n---\n"
    ~/.claude/skills/p78/.claude-plugin/plugin.json: '{"name": "p78", "author": {"name": "a", "x": 1}}'
    ~/.claude/skills/p78/skills/s/SKILL.md: "---\ndescription: MARK_78\n---\n"
    ~/.claude/skills/p79/.claude-plugin/plugin.json: '{"name": "p79", "dependencies": []}'
    ~/.claude/skills/p79/skills/s/SKILL.md: "---\ndescription: MARK_79\n---\n"
    ~/.claude/skills/p80/.claude-plugin/plugin.json: '{"name": "p80", "types": "./t.d.ts"}'
    ~/.claude/skills/p80/skills/s/SKILL.md: "---\ndescription: MARK_80\n---\n"
    ~/.claude/skills/p81/.claude-plugin/plugin.json: '{"name": "p81", "icon": 1}'
    ~/.claude/skills/p81/skills/s/SKILL.md: "---\ndescription: MARK_81\n---\n"
    ~/.claude/skills/p82/.claude-plugin/plugin.json: '{"name": "p82", "binaries": 1}'
    ~/.claude/skills/p82/skills/s/SKILL.md: "---\ndescription: MARK_82\n---\n"
