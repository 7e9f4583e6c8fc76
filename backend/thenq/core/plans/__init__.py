"""Plans: reading a checklist, its order, and how far it has come."""
