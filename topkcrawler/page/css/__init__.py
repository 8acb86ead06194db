"""What a page's markup and its own style sheets say of how an element looks."""
