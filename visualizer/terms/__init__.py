"""The words for tables' columns and scenarios' keys, with what each means."""
