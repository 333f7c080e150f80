"""A chatbot backend that knows what is not true."""
