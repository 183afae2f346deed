"""Archives for air-gapped gates, and the installer that travels in them."""
