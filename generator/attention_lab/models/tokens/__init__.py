"""Reading text as a model does, and labelling its tokens for people."""
