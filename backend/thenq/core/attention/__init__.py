"""Who needs the user, and how they answer."""
