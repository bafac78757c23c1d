"""What every layer shares: records, declarations, the manifest, statistics, errors and limits."""
