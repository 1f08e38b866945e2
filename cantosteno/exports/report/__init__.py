"""A reader's report by issue: their notes, with quotations taken from their view as it now is."""
