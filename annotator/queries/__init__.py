"""Everything that reads for a screen or the API. Nothing here writes."""
