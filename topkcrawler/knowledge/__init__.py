"""What is known of the world: the is-a taxonomy and place names."""
