"""Routes for what the page shows beside an agent."""
