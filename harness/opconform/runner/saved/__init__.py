"""What outlives a run: saved cases to replay, and recordings to compare with."""
