"""What NumPy's and SciPy's functions mean on Tracked arrays of real numbers."""
