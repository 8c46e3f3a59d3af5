fn main() -> std::process::ExitCode {
    mirrorc::main()
}
