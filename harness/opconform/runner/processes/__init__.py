"""The child processes in which backends live, and their supervision."""
