"""A reporter's own dictionaries: Plover JSON and RTF/CRE, with translations in Plover's syntax."""
