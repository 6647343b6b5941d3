"""Read-only access to files, backed by the disk, a git revision or pending edits."""
