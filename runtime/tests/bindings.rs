//! Keeps the committed protobuf bindings in step with `proto/`.

use std::fs;
use std::path::Path;

#[test]
fn bindings_are_fresh() {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bindings");
    fs::create_dir_all(&fresh).unwrap();
    let files = ["tfplugin6.proto", "plugin.proto", "health.proto"];
    tonic_prost_build::configure()
        .build_client(false)
        .build_server(false)
        .btree_map(".")
        .out_dir(&fresh)
        .compile_fds(protox::compile(files, [runtime.join("../proto")]).unwrap())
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
