"""Finds secrets in text, to report them and to mask them."""
