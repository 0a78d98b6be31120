//! Every feature behind one entry point, for the window and the command line.
