"""A model's guesses at a campaign's tasks: where they come from, and how well the crowd agrees."""
