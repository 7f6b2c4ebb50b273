"""What a check found: as data, in the terminal, as a page and as scripts."""
