//! The `shashki` command.

fn main() -> std::process::ExitCode {
    shashki::run_command_line()
}
