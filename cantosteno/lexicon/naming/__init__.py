"""What `name_forms.py` needs to take a typed name apart."""
