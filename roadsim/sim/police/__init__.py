"""The police, getaway cars and tow trucks. They drive by setting routes and intents."""
