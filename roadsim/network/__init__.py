"""The roads as traffic sees them: lanes, junctions, distance fields and routes."""
