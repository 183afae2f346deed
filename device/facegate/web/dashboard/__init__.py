"""The fleet's dashboard: a persistent subscriber, its store, one page and Prometheus metrics."""
