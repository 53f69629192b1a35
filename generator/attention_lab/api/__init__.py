"""The Python interface without a site: runs, single pages, and the files that they save."""
