"""A module as a Backend: loading, calling, guarded memory, profiles and native plugins."""
