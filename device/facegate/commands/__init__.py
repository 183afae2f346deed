"""One module for each subcommand, holding a click command of the same name.

`facegate --help` imports all of them, so each imports its libraries inside the command.
"""
