"""What every search shares: results, errors, options, trace events and the catalogue."""
