//! For the examples that end with a picture.

use std::path::Path;

use anyhow::{Result, ensure};

/// Finds out before a long run, not after it, that its picture has nowhere to go.
pub fn check_writable(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "it is a folder");
    tempfile::tempfile_in(std::path::absolute(path)?.with_file_name(""))?;
    Ok(())
}
