fn main() {
    // `include_dir!` does not tell Cargo of a file that is added.
    println!("cargo::rerun-if-changed=sdk");
}
