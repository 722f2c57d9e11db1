"""One module for each way of tagging. All keep the contract of `tagging.model.Model`."""
