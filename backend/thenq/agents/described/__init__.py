"""An agent that the user describes in the settings."""
