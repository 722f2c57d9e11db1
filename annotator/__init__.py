"""The web application: everything that needs Django."""
