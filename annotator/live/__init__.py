"""What each process holds in memory: the worker's last snapshot, plus the changes since."""
