"""The results folder: its units of finished work, and the tables built from them."""
