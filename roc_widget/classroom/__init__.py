"""The lessons and the playground."""
