"""The geometry, colours and symbols of each plot, with no drawing."""
