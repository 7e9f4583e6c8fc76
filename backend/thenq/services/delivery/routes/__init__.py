"""The ways by which a note reaches an agent, one a module. Only `deliver` hands anything over."""
