"""The long-running service: frames and commands in, recorded decisions out."""
