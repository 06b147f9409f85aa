"""Code generated from proto/cardref/v1 by `make generate`."""
