"""The fleet's dashboard: a persistent subscriber, its store, pages for operators and officers, and metrics."""
