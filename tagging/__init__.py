"""Text in, ranked suggestions out. Nothing here knows Django."""
