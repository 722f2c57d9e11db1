"""Work for the worker: how it is scheduled and run, and one module for each kind."""
