"""`facegate models fetch`: networks made by others, from their published weights to files that a gate runs."""
