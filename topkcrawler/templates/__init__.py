"""Groups pages by the template that made them."""
