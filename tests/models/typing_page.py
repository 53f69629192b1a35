"""A page that carries a packed model and nothing else, under the policy of a built page."""

import html
import json
from pathlib import Path

from attention_lab.site.output.bulk import Bulk
from attention_lab.site.theme.bundle import bundle

TEMPLATES = Path(__file__).parents[2] / "site_templates"
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data: blob:; worker-src blob: data:; "
    "connect-src data: blob:"
)
START = """
import { createRunner, MAX_TOKENS } from "./model/runner.js";
import { labelTokens } from "./model/labels.js";
import { WordPiece } from "./model/wordpiece.js";
const manifest = %s;
const chunks = async () => {
  while (document.readyState === "loading") await new Promise((later) => setTimeout(later));
  return [...document.querySelectorAll("[id^=chunk]")].map((script) => script.textContent);
};
const runner = createRunner(manifest, chunks);
const parts = { createRunner, MAX_TOKENS, labelTokens, WordPiece };
Object.assign(globalThis, { manifest, chunks, ...parts, runner });
%s
"""


def typing_page(packed, script=""):
    def read(name):
        if name == "js/start.js":
            return START % (json.dumps(packed.manifest), script)
        return (TEMPLATES / name).read_text("utf-8")

    blobs = {f"chunk{i}": chunk for i, chunk in enumerate(packed.chunks)}
    bulk = Bulk()
    marked = bundle(
        read, bulk, carry=["model/worker.js"], run=["start.js"], strings={}, blobs=blobs
    )
    scripts = bulk.whole(marked.encode()).decode()
    head = f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    return f"<!doctype html>{head}<body>{scripts}"


def sandboxed(page):
    return f'<!doctype html><iframe sandbox="allow-scripts" srcdoc="{html.escape(page)}"></iframe>'
