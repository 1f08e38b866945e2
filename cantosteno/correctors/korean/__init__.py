"""Korean correction of spacing and spelling: by a noisy channel, or by the paper's three phases."""
