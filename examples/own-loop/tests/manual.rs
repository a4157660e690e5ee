//! The manual shows this package's glue in full.

#[test]
fn the_manual_lists_the_glue_as_it_is() {
    let page = include_str!("../../../docs/own-loop.md").replace("\r\n", "\n");
    let source = include_str!("../src/main.rs").replace("\r\n", "\n");
    let (_, from_listing) = page.split_once("```rust\n").expect("the page has a listing");
    let (listing, _) = from_listing.split_once("```").expect("the listing ends");
    let (_, glue) = source.split_once("mod game;\n\n").expect("the glue follows the game's module");
    assert_eq!(listing, glue, "docs/own-loop.md and src/main.rs differ");
}
