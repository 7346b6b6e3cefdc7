"""Orders and pursuit. They act through routes and intents: no traffic rule knows of them."""
