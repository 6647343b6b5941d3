"""The hooks that add text to the context, and their snapshots."""
