"""The page that holds a result's findings, tables and charts."""
