"""The MQTT broker, and the encrypted messages that agents and relays send through it."""
