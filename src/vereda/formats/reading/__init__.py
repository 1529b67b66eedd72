"""Tables as people save them: cells, titles and numbers."""
