//! Keeps the committed protobuf bindings in step with `proto/`.

use std::fs;
use std::path::Path;

#[test]
fn bindings_are_fresh() {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bindings");
    fs::create_dir_all(&fresh).unwrap();
    let files = ["tfplugin6.proto", "plugin.proto", "health.proto"];
    let mut descriptors = protox::compile(files, [runtime.join("../proto")]).unwrap();
    // Most attributes of a large provider have no description. prost would compare each with "",
    // which is slow in glibc. To a client, no text and the empty text are the same.
    let messages = (descriptors.file.iter_mut()).flat_map(|it| &mut it.message_type);
    let in_schema =
        (messages.filter(|it| it.name() == "Schema")).flat_map(|it| &mut it.nested_type);
    let fields = (in_schema.filter(|it| it.name() == "Attribute")).flat_map(|it| &mut it.field);
    for field in fields.filter(|it| it.name() == "description") {
        field.proto3_optional = Some(true);
    }
    tonic_prost_build::configure()
        .build_client(false)
        .build_server(false)
        .btree_map(".")
        .out_dir(&fresh)
        .compile_fds(descriptors)
        .unwrap();

    for (package, name) in [
        ("tfplugin6.rs", "tfplugin6.rs"),
        ("grpc.health.v1.rs", "health.rs"),
    ] {
        let expected = fs::read_to_string(fresh.join(package)).unwrap();
        let committed = runtime.join("src/server/proto").join(name);
        if std::env::var_os("TFGEN_UPDATE").is_some() {
            fs::write(&committed, &expected).unwrap();
        }
        assert!(
            fs::read_to_string(&committed)
                .unwrap()
                .replace("\r\n", "\n")
                == expected,
            "{name} is stale: run this test with TFGEN_UPDATE=1"
        );
    }
}
