//! Games as PDN.
