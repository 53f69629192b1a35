"""A lab's state: its keys, the values that they take, and how a patch changes it."""
