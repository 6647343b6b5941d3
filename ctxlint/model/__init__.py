"""The records that pass between the layers. Their paths are display paths, as reports print them."""
