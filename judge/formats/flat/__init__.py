"""Folders of inputs and answers: bare, or with the config file of Hydro or Luogu."""
