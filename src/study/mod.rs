//! Study tools that the command line and the board share.
