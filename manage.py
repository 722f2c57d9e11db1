#!/usr/bin/env python3
"""Glossator's commands. Installed, this is `glossator`."""

from annotator.cli import main

if __name__ == "__main__":
    main()
