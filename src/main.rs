//! The `pawnpath` command.

fn main() -> std::process::ExitCode {
    pawnpath::command_line_main()
}
