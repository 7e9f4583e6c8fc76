"""The files of ccdo 1.0. They are only ever read."""
