"""Pictures and widgets. The numerics never import this."""
