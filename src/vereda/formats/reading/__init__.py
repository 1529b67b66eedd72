"""Files and tables as people save them: bytes, cells, titles and numbers."""
