"""The search that people type: it scores lists, says what each lacks, and suggests other words."""
