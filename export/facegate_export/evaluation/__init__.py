"""How well a bundle does on labelled presentations."""
