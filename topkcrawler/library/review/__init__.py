"""What the library keeps for second opinions: pages, people's decisions and a language model's replies."""
