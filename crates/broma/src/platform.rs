//! The differences between platforms, apart from the rules of layout.

use mirrorc_model::Scalar;
use mirrorc_model::broma::Platform::{self, Android32, Android64, Imac, Ios, Linux, M1, Win};

/// A set of platforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platforms(u8);

pub const NAMES: [&str; 9] =
    ["win", "mac", "imac", "m1", "ios", "android", "android32", "android64", "linux"];

impl Platforms {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);

    fn of(platforms: &[Platform]) -> Self {
        Self(platforms.iter().map(|platform| 1 << *platform as u8).sum())
    }

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "mac" => Some(Self::of(&[Imac, M1])),
            "android" => Some(Self::of(&[Android32, Android64])),
            _ => platform_named(name).map(|platform| Self::of(&[platform])),
        }
    }

    pub fn has(self, platform: Platform) -> bool {
        self.0 & Self::of(&[platform]).0 != 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

pub fn platform_named(name: &str) -> Option<Platform> {
    Platform::ALL.into_iter().find(|platform| platform.name() == name)
}

pub fn platform_of_triple(triple: &str) -> Option<Platform> {
    let (processor, rest) = triple.split_once('-')?;
    let is = |word| rest.split('-').any(|part| part.starts_with(word));
    let is_mac = is("macos") || is("darwin");
    Some(match processor {
        "x86_64" | "amd64" if is("windows") && !is("gnu") => Win,
        "x86_64" | "amd64" if is_mac => Imac,
        "x86_64" | "amd64" if is("linux") && !is("android") => Linux,
        "aarch64" | "arm64" if is_mac => M1,
        "aarch64" | "arm64" if is("ios") => Ios,
        "aarch64" | "arm64" if is("android") => Android64,
        _ if processor.starts_with("arm") && is("android") => Android32,
        _ => return None,
    })
}

pub fn platform_of_host() -> Option<Platform> {
    platform_of_triple(&format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS))
}

pub fn pointer_size(platform: Platform) -> u64 {
    if platform == Android32 { 4 } else { 8 }
}

/// Looks up a built-in type, or a standard alias of one. Also returns the built-in type's spelling.
pub fn scalar(platform: Platform, name: &str) -> Option<(Scalar, &'static str)> {
    let long = if platform == Win { 4 } else { pointer_size(platform) };
    let either = |is_long, a, b| if is_long { a } else { b };
    let (is_unix64, is_small) = (matches!(platform, Android64 | Linux), platform == Android32);
    let name = match name.strip_prefix("std::").unwrap_or(name) {
        "int8_t" => "signed char",
        "uint8_t" => "unsigned char",
        "int16_t" => "short",
        "uint16_t" => "unsigned short",
        "int32_t" => "int",
        "uint32_t" => "unsigned int",
        "int64_t" => either(is_unix64, "long", "long long"),
        "uint64_t" => either(is_unix64, "unsigned long", "unsigned long long"),
        "intptr_t" | "ptrdiff_t" | "ssize_t" if is_small => "int",
        "uintptr_t" | "size_t" if is_small => "unsigned int",
        "intptr_t" | "ptrdiff_t" | "ssize_t" | "time_t" => {
            either(platform != Win, "long", "long long")
        }
        "uintptr_t" | "size_t" => either(platform != Win, "unsigned long", "unsigned long long"),
        _ => name,
    };
    let char_is_signed = !matches!(platform, Android32 | Android64);
    let all = [
        (Scalar::Bool, "bool"),
        (Scalar::integer(1, char_is_signed)?, "char"),
        (Scalar::I8, "signed char"),
        (Scalar::U8, "unsigned char"),
        (Scalar::I16, "short"),
        (Scalar::U16, "unsigned short"),
        (Scalar::U16, "char16_t"),
        (Scalar::I32, "int"),
        (Scalar::U32, "unsigned int"),
        (Scalar::U32, "char32_t"),
        (Scalar::integer(long, true)?, "long"),
        (Scalar::integer(long, false)?, "unsigned long"),
        (Scalar::I64, "long long"),
        (Scalar::U64, "unsigned long long"),
        (Scalar::F32, "float"),
        (Scalar::F64, "double"),
    ];
    all.into_iter().find(|(_, spelling)| *spelling == name)
}

/// The containers whose size does not depend on their element type.
#[derive(Clone, Copy)]
pub enum Container {
    String,
    Vector,
    Bits,
    Tree,
    Hash,
}

/// On Android, `gd::` containers are those of the old GNU library, which no compiler has today.
pub fn gd_is_std(platform: Platform) -> bool {
    !matches!(platform, Android32 | Android64)
}

pub fn container_size(platform: Platform, container: Container, is_gd: bool) -> u64 {
    let pointers = match platform {
        Win => [4, 3, 4, 2, 8],
        Linux => [4, 3, 5, 6, 7],
        Android32 | Android64 if is_gd => [1, 3, 5, 6, 7],
        Imac | M1 | Ios | Android32 | Android64 => [3, 3, 3, 3, 5],
    };
    pointers[container as usize] * pointer_size(platform)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_name_their_platforms() {
        let known = [
            ("x86_64-pc-windows-msvc", Some(Win)),
            ("x86_64-w64-windows-gnu", None),
            ("x86_64-apple-macos10.15", Some(Imac)),
            ("arm64-apple-darwin23", Some(M1)),
            ("arm64-apple-ios14.0", Some(Ios)),
            ("armv7a-linux-androideabi23", Some(Android32)),
            ("aarch64-linux-android", Some(Android64)),
            ("x86_64-linux-android", None),
            ("x86_64-unknown-linux-gnu", Some(Linux)),
        ];
        for (triple, platform) in known {
            assert_eq!(platform_of_triple(triple), platform, "{triple}");
        }
    }
}
