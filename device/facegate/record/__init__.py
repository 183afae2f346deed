"""The outbox as a record: its hash chain, its tables, and how it is searched, checked, repaired and pruned."""
