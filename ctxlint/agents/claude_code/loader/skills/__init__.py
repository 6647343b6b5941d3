"""Skills, commands and saved workflows, and the listing that names them."""
