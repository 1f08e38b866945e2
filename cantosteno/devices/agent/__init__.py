"""The agent: it runs beside the writer, and sends strokes to the server over MQTT."""
