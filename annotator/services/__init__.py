"""Everything that writes. Pages, the API, commands and jobs all call these."""
