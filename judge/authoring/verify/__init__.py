"""Holds problems to what their authors say of them."""
