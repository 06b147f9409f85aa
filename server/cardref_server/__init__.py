"""The referee service and its command line. Nothing here is public Python API."""
