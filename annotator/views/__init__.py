"""One module for each screen. A view parses, calls a service or a query, and renders."""
