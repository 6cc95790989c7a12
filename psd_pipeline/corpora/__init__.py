"""Readers for labelled text."""
