"""How rows pass between Python and the core, whatever frame or file they belong to."""
