"""`toolgist watch`: the results and their outputs, full screen in a terminal."""
