fn main() -> std::process::ExitCode {
    constancia::cli::main()
}
