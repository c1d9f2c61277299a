//! `cmd=` as a program and its arguments.

use std::path::Path;

/// Stands for a backslash while the words are split. No argument of a process can hold it.
const KEPT: &str = "\0";

/// The words of a command. One that names a file as it stands is that program, spaces and all,
/// because the user's shell has already taken the quotes off `cmd="C:\Program Files\a.exe"`.
pub(super) fn words(command: &str, dir: Option<&Path>) -> Result<Vec<String>, String> {
    if dir.unwrap_or(Path::new("")).join(command).is_file() {
        return Ok(vec![command.into()]);
    }
    split(command, cfg!(windows))
}

/// Splits as a Unix shell would, except for the backslashes of a path: on Windows all of them, and
/// elsewhere those before a name, where a shell's escape would mean nothing.
fn split(command: &str, on_windows: bool) -> Result<Vec<String>, String> {
    let starts_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '_' | '-');
    let mut marked = String::new();
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if on_windows || letters.peek().copied().is_none_or(starts_name) => marked += KEPT,
            '\\' => marked.extend(['\\'].into_iter().chain(letters.next())),
            _ => marked.push(letter),
        }
    }
    let words = shell_words::split(&marked).map_err(|why| format!("cmd: {why}"))?;
    Ok(words.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backslashes_of_a_path_survive_everywhere() {
        for on_windows in [false, true] {
            let words = split(r#"C:\engines\a.exe "..\Мои шашки\b.ini" 'D:\c d\e' F:\"#, on_windows);
            assert_eq!(words.unwrap(), [r"C:\engines\a.exe", r"..\Мои шашки\b.ini", r"D:\c d\e", r"F:\"]);
        }
    }

    #[test]
    fn only_unix_has_escapes() {
        let words = split(r#"./my\ engine a\\b "\$x\"" 'a\'"#, false).unwrap();
        assert_eq!(words, ["./my engine", r"a\b", "$x\"", r"a\"]);
        let words = split(r#"\\server\(old)\a.exe "C:\tables\" x"#, true).unwrap();
        assert_eq!(words, [r"\\server\(old)\a.exe", r"C:\tables\", "x"]);
    }
}
