"""Timings of every feature. Each group runs in a process and a data folder of its own."""
