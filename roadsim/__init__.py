"""A top-down city traffic simulation."""
