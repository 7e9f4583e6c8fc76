"""What thenq keeps on disk: the database and the settings."""
