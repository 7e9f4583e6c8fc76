"""Which agents exist, and what each is doing."""
