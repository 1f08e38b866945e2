"""The title, appearances and certificate pages, which every format with pages shares."""
