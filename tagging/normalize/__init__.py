"""From a form as written to its norm."""
