//! The rules for Rust's names that the macros apply, and that `cl-runtime import` must meet.

/// The methods that a launcher of the same name would hide.
pub const METHODS: [&str; 12] = [
    "source",
    "options",
    "all",
    "compile",
    "prefetch",
    "check_all",
    "clone",
    "default",
    "eq",
    "ne",
    "to_string",
    "from_str",
];

/// `HalfSpace` as `half_space`, and `HTTPServer` as `http_server`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = letters[..index].last().filter(|before| **before != '_');
        let ends_acronym = letters.get(index + 1).is_some_and(|after| after.is_lowercase());
        if letter.is_uppercase() && before.is_some_and(|before| before.is_lowercase() || ends_acronym) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::snake_case;

    #[test]
    fn words_and_acronyms_are_split() {
        for (name, snake) in
            [("HalfSpace", "half_space"), ("HTTPServer", "http_server"), ("Two_Words", "two_words")]
        {
            assert_eq!(snake_case(name), snake);
        }
    }
}
