"""Renders results as strings, one function for each format. Every format escapes the text from a user's files.

A module for one command starts with that command's name, as `check_text` and `budget_html` do. `terminal`, `gauge`,
`markdown`, `json_report` and `money` are shared by several commands.
"""
