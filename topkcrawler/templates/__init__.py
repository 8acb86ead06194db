"""Groups pages by the template that made them."""

# These stand here so that the command line can offer them without loading SciPy.
METHOD_NAMES = ("dom", "mdl", "minhash", "hypergraph")
DEFAULT_METHOD = "hypergraph"
