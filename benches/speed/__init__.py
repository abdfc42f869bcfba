"""How fast each job is, and how much memory it takes."""
