"""From a lab's file to a table: sheet, then layout, then columns."""
