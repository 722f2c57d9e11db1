"""The REST API. It calls the same services and the same access rules as the pages."""
