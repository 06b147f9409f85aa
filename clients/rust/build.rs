//! Generates the protocol's types with a bundled protoc, so that none has to be installed.

const PROTO: &str = "../../proto";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={PROTO}");
    let mut config = tonic_prost_build::Config::new();
    config.protoc_executable(protoc_bin_vendored::protoc_bin_path()?);
    // A later protocol may add values and cases, which must not break a bot's `match`.
    config.enum_attribute(".", "#[non_exhaustive]");
    tonic_prost_build::configure()
        .build_server(false)
        .build_transport(false)
        .compile_with_config(
            config,
            &[format!("{PROTO}/cardref/v1/referee.proto")],
            &[PROTO.to_owned()],
        )?;
    Ok(())
}
