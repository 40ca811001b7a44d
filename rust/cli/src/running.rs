//! Whether the user's game is open. A dedicated server does not count, since it never writes its settings.

fn is_game(program: &str) -> bool {
    let name = program.trim().trim_matches('"').rsplit('/').next().unwrap_or_default().to_lowercase();
    ["luanti", "minetest"].contains(&name.split('.').next().unwrap_or_default())
}

/// A game with another home folder has other settings.
#[cfg(target_os = "linux")]
pub fn is_game_open() -> bool {
    use std::fs;
    let home = [b"HOME=", dirs::home_dir().unwrap_or_default().as_os_str().as_encoded_bytes()].concat();
    let is_home = |entry: &[u8]| {
        entry.strip_prefix(&home[..]).is_some_and(|rest| rest.is_empty() || rest.starts_with(b"/snap/"))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().any(|process| {
        fs::read_to_string(process.path().join("comm")).is_ok_and(|name| is_game(&name))
            && fs::read(process.path().join("environ"))
                .is_ok_and(|all| all.split(|&byte| byte == 0).any(is_home))
    })
}

#[cfg(not(target_os = "linux"))]
pub fn is_game_open() -> bool {
    let (program, words) =
        if cfg!(windows) { ("tasklist", ["/fo", "csv"]) } else { ("ps", ["-xo", "comm="]) };
    std::process::Command::new(program).args(words).output().is_ok_and(|list| {
        String::from_utf8_lossy(&list.stdout)
            .lines()
            .any(|line| is_game(line.split(',').next().unwrap_or_default()))
    })
}
