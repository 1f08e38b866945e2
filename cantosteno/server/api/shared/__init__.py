"""What the routes share: who is calling, the types of bodies, and refusals."""
