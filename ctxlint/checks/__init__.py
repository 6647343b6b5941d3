"""The rules that apply to every agent. `rules/` has the page of each, and each agent's package adds its own.

A check is a function from the loaded context to findings. It may read other files through the context's environment,
but it prints nothing, changes nothing and chooses no severity.
"""
