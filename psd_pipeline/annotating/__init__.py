"""Label whole files: readers, output formats, and runs on several processes or a cluster."""
