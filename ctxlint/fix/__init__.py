"""Plans edits and applies them. This is the only code that changes a user's files."""
