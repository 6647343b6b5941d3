"""ctxlint's own configuration: `.ctxlint.yaml`, or `[tool.ctxlint]` in `pyproject.toml`."""
