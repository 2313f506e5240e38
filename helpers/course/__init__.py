"""Looking after the notebooks themselves: opening, saving, copying and re-running them."""
