"""The checks of `thenq doctor`."""
