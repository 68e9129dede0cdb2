//! The bound on what a template may write.

use std::io;

use rules::Gap;

pub(super) const OUTPUT_MIB: usize = 8;

pub(super) const OUTPUT_LIMIT: usize = OUTPUT_MIB << 20;

pub(super) fn too_large(setting: &str) -> Gap {
    Gap::Unrenderable { setting: setting.to_owned(), problem: format!("it is larger than {OUTPUT_MIB} MiB") }
}

/// Output that refuses to grow past the limit.
#[derive(Default)]
pub(super) struct Bounded(pub Vec<u8>);

impl Bounded {
    pub fn into_text(self) -> String {
        String::from_utf8(self.0).expect("templates write whole strings")
    }
}

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > OUTPUT_LIMIT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
