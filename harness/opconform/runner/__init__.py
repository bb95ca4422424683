"""Plans jobs, supervises the workers that run them, and shrinks failures."""
