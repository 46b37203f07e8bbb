"""Turns folders and zips into packages. Nothing here runs a problem's code."""
