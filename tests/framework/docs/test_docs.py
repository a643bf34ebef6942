"""Code in the docs is taken from files that the tests build, and links lead somewhere."""

import re
import unittest

import harness

PAGES = [harness.ROOT / "README.md", *sorted((harness.ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- from: (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
COMPILED = {"c", "cpp", "cuda", "meson", "cmake"}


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
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())

    def test_every_public_name_is_documented(self):
        manual = "".join(page.read_text() for page in PAGES)
        declared = re.compile(r"^(?:#define |\w[\w ]*[ *])((?:ct|CT)_\w*[^\W_])\(", re.MULTILINE)
        headers = (harness.ROOT / "framework/include/cuterion").glob("*.h")
        names = {name for header in headers for name in declared.findall(header.read_text())}
        self.assertGreater(len(names), 70)
        self.assertEqual({name for name in names if not re.search(rf"\b{name}\b", manual)}, set())
