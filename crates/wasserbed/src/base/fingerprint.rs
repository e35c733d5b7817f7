/// A digest of a task's input as it was read, which tells a changed input from the same one.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint {
    checksum: crc32fast::Hasher,
    length: u64,
}

impl Fingerprint {
    /// Takes in numbers.
    pub fn add<T: bytemuck::Pod>(&mut self, values: &[T]) -> &mut Self {
        self.checksum.update(bytemuck::cast_slice(values));
        self.length += size_of_val(values) as u64;
        self
    }

    /// Takes in labels.
    pub fn add_labels<'a>(&mut self, labels: impl Iterator<Item = &'a str>) -> &mut Self {
        // No UTF-8 text holds the byte 255.
        labels.fold(self, |digest, label| {
            digest.add(label.as_bytes()).add(&[u8::MAX])
        })
    }

    pub(crate) fn checksum(&self) -> u32 {
        self.checksum.clone().finalize()
    }

    /// The digest as text.
    pub fn finish(&self) -> String {
        format!("{:08x}-{}", self.checksum(), self.length)
    }
}
