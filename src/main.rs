fn main() -> std::process::ExitCode {
    clcheck::cli::main()
}
