//! Comparing text whatever its case. Unicode's full table would add 8 KB to the download.

/// `text` in lower case, for the Latin, Greek and Cyrillic alphabets.
pub fn lower(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(lower_letter).collect() }
}

fn lower_letter(letter: char) -> char {
    let distance = match letter {
        'A'..='Z' | 'À'..='Þ' | 'Α'..='Ϋ' | 'А'..='Я' => 0x20,
        'Ѐ'..='Џ' => 0x50,
        'Ά' => 0x26,
        'Έ'..='Ί' => 0x25,
        'Ό' => 0x40,
        'Ύ' | 'Ώ' => 0x3f,
        'İ' => return 'i',
        'Ÿ' => return 'ÿ',
        'ς' => return 'σ',
        // Here each capital is followed by its small letter.
        'Ā'..='ž' | 'Ơ' | 'Ư' | 'Ș' | 'Ț' | 'Ѡ'..='ҿ' | 'Ḁ'..='ẕ' | 'Ạ'..='ỿ' => 1,
        _ => 0,
    };
    char::from_u32(u32::from(letter) + distance).filter(|_| letter.is_uppercase()).unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_lowered_as_unicode_does_or_left_alone() {
        for letter in ('\0'..'\u{2000}').filter(|letter| !"İς".contains(*letter)) {
            let lowered = lower_letter(letter);
            assert!(lowered == letter || letter.to_lowercase().eq([lowered]), "{letter}");
        }
    }

    #[test]
    fn names_match_in_any_case() {
        for name in ["São Paulo", "Łódź", "Timișoara", "Hà Nội", "Αθήνας", "Київ Ёж"] {
            assert_eq!(lower(&name.to_uppercase()), lower(name));
        }
    }
}
