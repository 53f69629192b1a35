"""Setting bytes aside, and writing them so that nothing is lost."""
