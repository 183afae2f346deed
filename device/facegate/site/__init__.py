"""What commissioning found at one gate, and whether it still holds."""
