"""Plans: starting one, handing its items to agents, and landing them on its branch."""
