"""The operating system: paths, files, processes and tmux."""
