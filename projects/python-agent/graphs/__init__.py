"""Twins of the graphs in projects/demo-agent. The server serves the `GRAPHS` of every module here."""
