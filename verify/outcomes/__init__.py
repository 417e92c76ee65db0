"""What checking found, as plain records, each with the rows that show it."""
