"""The lab's quality control: standards, blanks, repeats, calibration and batches. It needs no clustering."""
