"""What particular properties mean, and how their values nest."""
