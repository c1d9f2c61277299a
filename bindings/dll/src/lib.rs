//! The plug-in for Windows GUIs.
