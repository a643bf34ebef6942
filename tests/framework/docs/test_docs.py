"""Code in the docs is taken from files that the tests build, and links lead somewhere."""

import re
import tempfile
import unittest
from pathlib import Path

import harness

from dev import reference

PAGES = [harness.ROOT / "README.md", *sorted((harness.ROOT / "docs").glob("*.md"))]
# What only a maintainer looks up lies beside the code.
FOLDERS = ("examples", "framework", "gen", "tests")
NOTES = [page for folder in FOLDERS for page in (harness.ROOT / folder).rglob("README.md")]
BLOCK = re.compile(r"(?:<!-- from: (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
COMPILED = {"c", "cpp", "cuda", "meson", "cmake", "yaml"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def test_code_is_an_excerpt(self):
        blocks = [(page, *block) for page in PAGES for block in BLOCK.findall(page.read_text())]
        self.assertGreater(len(blocks), 20)
        for page, source, language, code in blocks:
            with self.subTest(page=page.name, code=code[:60]):
                self.assertTrue(source or language not in COMPILED, "it names no source")
                if source:
                    text = (harness.ROOT / source).read_text().replace("\\\n", "")
                    self.assertIn(code.replace("\\\n", "").strip("\n"), text)

    def test_links_lead_somewhere(self):
        for page in [*PAGES, *NOTES, harness.ROOT / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())

    def test_every_public_name_has_a_comment(self):
        self.assertEqual([n for h in reference.HEADERS for n in reference.undocumented(h)], [])
        self.assertGreater(
            sum(len(reference.declared(h.read_text())) for h in reference.HEADERS), 180
        )

    def test_a_name_with_no_comment_is_found(self):
        with tempfile.TemporaryDirectory() as folder:
            header = Path(folder, "new.h")
            header.write_text(
                "/** Has one. */\nint ct_one(void);\n\nint *ct_two(int x);\n#define CT_THREE 3\n"
                "typedef enum { CT_FOUR } ct_five;\nint ct_private_(void);\n"
            )
            names = set(reference.undocumented(header))
        self.assertEqual(names, {"ct_two", "CT_THREE", "CT_FOUR", "ct_five"})

    def test_the_reference_is_current(self):
        pages = reference.pages()
        for path, text in pages.items():
            self.assertEqual(path.read_text(), text, "run tools/dev/reference.py")
        self.assertLessEqual(set((harness.ROOT / "docs/reference").iterdir()), set(pages))
