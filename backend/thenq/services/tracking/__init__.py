"""Which sessions there are, and what each is doing."""
