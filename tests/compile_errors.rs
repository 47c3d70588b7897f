//! Mistakes that do not compile, with their messages.

#[test]
fn each_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
