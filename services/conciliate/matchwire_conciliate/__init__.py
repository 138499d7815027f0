"""Recognises one real thing across providers, and keeps its golden record."""
