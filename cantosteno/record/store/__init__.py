"""A hearing's file: the log, its migrations, snapshots and backups."""
