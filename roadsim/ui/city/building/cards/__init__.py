"""The cards of build mode, on which a click changes a junction, a street or a tool."""
