"""The traveller's screen: a full-screen page that follows one gate's guidance."""
