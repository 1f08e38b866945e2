"""The live server: access, the WebSocket feed, HTTP, and the pages."""
