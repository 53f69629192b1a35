"""What a page can be saved as, besides itself."""
