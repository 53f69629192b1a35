"""Formulas, as drawn and as plain text."""

import re
from html import unescape

import pytest


@pytest.mark.parametrize("between", [r"\\", r"\\[4pt]", r"\newline"])
def test_a_line_break_starts_a_row(site, between):
    rows = re.findall("<mtr>(.*?)</mtr>", site.html(f"$$ a = b {between} c = d $$"))
    assert [re.sub("<[^>]*>", "", row) for row in rows] == ["a=b", "c=d"]


def test_the_rows_of_a_matrix_are_its_own(site):
    html = site.html(r"$$ x = \begin{pmatrix} a \\ b \\ \end{pmatrix} $$")
    assert html.count("<mtable") == 1


@pytest.mark.parametrize(
    ("heading", "text", "anchor"),
    [
        ("$O(n^2)$ cost", "O(n²) cost", "on2-cost"),
        (r"$\frac{a+b}{2}$", "(a+b)/2", "ab2"),
        (r"$QK^\top / \sqrt{d_k}$", "QKᵀ/√(d_k)", "qkdk"),
        (r"$e^{x+1}$ or $x_1^2$", "e^(x+1) or x₁²", "ex1-or-x12"),
        (r"$n \log n$", "n log n", "nlogn"),
        (r"$\vec{q}$", "q\u20d7", "q\u20d7"),
        (r"$\overline{x}$", "x\u0305", "x\u0332"),
        ("10<sup>3</sup> and W<sub>Q</sub>", "10³ and W_Q", "103-and-wq"),
    ],
)
def test_a_heading_means_the_same_as_text_and_keeps_its_anchor(site, heading, text, anchor):
    link = f'[a](https://example.org "{heading}")' if "$" in heading else ""
    page = site.build({"a.md": f"## {heading}\n\n## Other\n\n{link}"}).page()
    assert f'<li><a href="#{anchor}">{text}</a>' in unescape(page)
    assert f"<title>{text} · " in page and text in site.page("index.html")
    assert not link or f'title="{text}"' in page


def test_every_accent_has_a_width_and_sits_on_its_own_symbol(site, visit):
    accents = "vec hat bar tilde dot ddot dddot ddddot check breve overrightarrow"
    site.html(" ".join(rf"$x\{name}{{{base}}}$" for name in accents.split() for base in "qi"))
    boxes = visit(site.dist / "a.html").evaluate(
        """async () => {
          await document.fonts.ready;
          return [...document.querySelectorAll("mover")].map((mover) =>
            [...mover.children].map((part) => part.getBoundingClientRect().toJSON()));
        }"""
    )
    assert len(boxes) == 2 * len(accents.split())
    for base, accent in boxes:
        assert accent["width"] > 2
        assert base["left"] < accent["left"] + accent["width"] / 2 < base["right"]
