//! Reads what an executable is for from its own header.

/// The platform, as Terraform names it. A Linux executable that needs a loader is `linux-dynamic`.
pub fn platform(file: &[u8]) -> String {
    let number = |at: usize, size: usize| {
        let bytes = file[at..at + size].iter().rev();
        bytes.fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    };
    let (os, arch) = match file {
        [0x7f, b'E', b'L', b'F', class, ..] => {
            const INTERPRETER: usize = 3;
            let (table, sizes) = match class {
                2 => (number(32, 8), 54),
                _ => (number(28, 4), 42),
            };
            let mut segments = (0..number(sizes + 2, 2)).map(|it| table + it * number(sizes, 2));
            let os = match file[7] {
                9 => "freebsd",
                _ if segments.any(|at| number(at, 4) == INTERPRETER) => "linux-dynamic",
                _ => "linux",
            };
            let machines = [(62, "amd64"), (183, "arm64"), (40, "arm")];
            (os, machines.into_iter().find(|it| it.0 == number(18, 2)))
        }
        [0xcf, 0xfa, 0xed, 0xfe, ..] => {
            let processors = [(0x0100_0007, "amd64"), (0x0100_000c, "arm64")];
            let processor = processors.into_iter().find(|it| it.0 == number(4, 4));
            ("darwin", processor)
        }
        [b'M', b'Z', ..] => {
            let header = number(0x3c, 4);
            assert_eq!(&file[header..header + 4], b"PE\0\0");
            let mut machines = [(0x8664, "amd64"), (0xaa64, "arm64")].into_iter();
            ("windows", machines.find(|it| it.0 == number(header + 4, 2)))
        }
        _ => panic!("this is no executable: {:?}", &file[..8]),
    };
    format!("{os}_{}", arch.map_or("unknown", |it| it.1))
}
