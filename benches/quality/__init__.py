"""How good the books, suites and moves are."""
