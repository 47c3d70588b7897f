//! A finished program, as the cache and the driver get it.

use super::describe::kernel::Kernel;
use super::diagnostics::text::Text;

/// All that the driver is given, and what it takes to explain its answer.
pub(crate) struct Rendered {
    pub name: String,
    pub label: String,
    pub text: Text,
    pub flags: String,
    pub kernels: Vec<Kernel>,
}

impl Rendered {
    /// Equal only for programs that build and launch alike. It means nothing outside this process.
    pub fn fingerprint(&self) -> [u128; 2] {
        let declarations = format!("{:?}", (&self.label, &self.flags, &self.kernels));
        let hash = blake3::Hasher::new()
            .update(declarations.as_bytes())
            .update(self.text.as_str().as_bytes())
            .finalize();
        bytemuck::cast(*hash.as_bytes())
    }
}
