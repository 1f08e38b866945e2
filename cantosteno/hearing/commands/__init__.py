"""Every change that a person can make to a hearing, other than by a stroke."""
