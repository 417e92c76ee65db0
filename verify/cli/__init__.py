"""The ``smoothcheck`` command, one file per subcommand."""
