"""What the user sees beside an agent: its terminal, its files and its TODO.md."""
