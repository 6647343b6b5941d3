"""The commands. Each parses its arguments, calls the lower layers, prints a report and sets the exit status."""

COMMANDS = (
    "check",
    "budget",
    "show",
    "count",
    "slim",
    "mcp",
    "hooks",
    "explain",
    "init",
    "sessions",
    "statusline",
    "feedback",
)
