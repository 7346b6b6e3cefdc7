"""The police, getaway cars and tow trucks. They act through routes and intents alone."""
