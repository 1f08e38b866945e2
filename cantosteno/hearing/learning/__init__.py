"""What a hearing's decoder learns from the hearing's own text."""
