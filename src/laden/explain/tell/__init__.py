"""What happened, in sentences. Every change is worded here, from its events and deeds."""
