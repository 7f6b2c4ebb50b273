"""The user's own table, in place of generated data."""
