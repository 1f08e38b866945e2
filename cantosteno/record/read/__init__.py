"""What each role may see: views, anonymity, the delay, search and history."""
