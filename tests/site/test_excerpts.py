"""Excerpts quote real code, by name."""

import inspect
import re
from html import unescape

import pytest

from attention_lab.maths import attention
from attention_lab.site.blocks.definitions import definitions
from attention_lab.site.theme.theme import OURS

PARTS = {
    "tricky": """/**
 * Doc }

 */
export async function tricky({ a } = {}) {
  // }
  const s = "}" + `${{ b: `}` }.b}
}`;
  return /[}]/.test(s);
}""",
    "arrow": "// Two lines\n// of comment.\nconst arrow = (x) =>\n  x\n    .flat()\n    .length",
    "verse": "const verse = `one\n\ntwo`;",
    "allman": "function allman()\n{\n  return 1;\n}",
    "Box": "class Box {\n  size = 1;\n\n  /** Opens. */\n  open(lid) {\n    return {};\n  }\n}",
    "walk": "function* walk() {}",
}


def listing(site, block, before=""):
    html = site.html(f"{before}```excerpt\n{block}\n```")
    return unescape(re.sub("<[^>]*>", "", re.findall("<pre.*?</pre>", html, re.S)[-1]))


@pytest.mark.parametrize("name", PARTS)
def test_javascript_by_name(site, name):
    site.write({"my.js": "/** The file. */\n\n" + "\n\n".join(PARTS.values())})
    assert listing(site, f'file = "my.js"\nname = "{name}"') == PARTS[name]


def test_methods_several_names_and_whole_files(site):
    python = (
        "import os\n# Why.\n@wraps\ndef f():\n    pass\nclass A:\n    def g(self):\n        pass"
    )
    site.write({"my.js": PARTS["Box"], "code/my.py": python})
    assert listing(site, 'file = "my.js"\nname = "Box.open"').startswith("/** Opens. */\nopen(lid)")
    assert listing(site, 'file = "code/my.py"\nname = ["A.g", "f"]') == (
        "def g(self):\n    pass\n\n# Why.\n@wraps\ndef f():\n    pass"
    )
    assert listing(site, 'file = "code/my.py"') == python


def test_the_packages_python(site):
    quoted = listing(site, 'python = "maths/attention.py"\nname = "softmax"')
    assert quoted == inspect.getsource(attention.softmax).rstrip()


def test_quoted_javascript_is_what_the_browser_runs(site, visit):
    quoted = listing(site, 'js = "maths/attention.js"\nname = "softmax"', site.lab)
    running = visit(site.dist / "a.html").evaluate(
        """async () => {
          await document.querySelector("attention-lab").ready;
          return String(attentionLab.use("maths/attention.js").softmax);
        }"""
    )
    assert quoted.startswith("/**") and quoted.endswith(running)


def test_an_overridden_module_is_the_one_quoted(site):
    source = (OURS / "js/maths/attention.js").read_text() + "\nfunction mine() {}\n"
    site.write({"../site_templates/js/maths/attention.js": source})
    assert (
        listing(site, 'js = "maths/attention.js"\nname = "mine"', site.lab) == "function mine() {}"
    )


def test_every_function_that_we_ship_can_be_quoted():
    """Our formatter puts each closing brace at the margin, which gives a second opinion."""
    count = 0
    for path in (OURS / "js").rglob("*.js"):
        source = path.read_text()
        found = definitions(source, "javascript")
        pattern = r"^(?:export )?(?:async )?(?:function\*?|class) (\w+).*?^\}$"
        for match in re.finditer(pattern, source, re.M | re.S):
            assert found[match[1]].endswith(match[0]), path
            count += 1
    assert count > 20
