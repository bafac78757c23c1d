"""Tables for people to read: in the terminal, in Markdown, in LaTeX and in the report."""
