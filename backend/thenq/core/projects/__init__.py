"""Where agents run, and how they are started."""
