"""Who may cross a junction, and when."""
