"""From a failing case to the smallest one, and what matters to it."""
