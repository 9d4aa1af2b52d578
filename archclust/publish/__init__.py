"""What leaves the program for a paper: printed figures, the workbook, the report and the script."""
