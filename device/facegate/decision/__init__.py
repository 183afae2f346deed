"""From the cues' readings to one verdict for each presentation."""
