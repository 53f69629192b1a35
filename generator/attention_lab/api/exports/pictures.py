"""SVG and PNG, from the page's own export in a headless browser, so drawing is written once."""

import base64
import shutil
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from attention_lab.api.exports.formats import PNG_SIGNATURE, SVG_SIGNATURE
from attention_lab.faults import Fault

BROWSERS = ("chromium", "chromium-browser", "google-chrome")  # else Playwright's own
PNG_HEADER_BYTES = 33  # its signature and the IHDR chunk, which must come first
EXPORT = """async (lab, format) => {
  const reader = new FileReader();
  reader.readAsDataURL(await lab.export(format));
  await new Promise((resolve) => { reader.onloadend = resolve; });
  return reader.result.split(",")[1];
}"""


def picture(page: bytes, suffix: str) -> bytes:
    # Playwright refuses a thread that runs an event loop, as a notebook's does.
    with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
        path = Path(folder, "page.html")
        path.write_bytes(page)
        data = thread.submit(_exported, path, suffix.removeprefix(".")).result()
    if suffix == ".svg":
        return SVG_SIGNATURE + data
    size, checksum = len(PNG_SIGNATURE.removeprefix(b"tEXt")), zlib.crc32(PNG_SIGNATURE)
    chunk = size.to_bytes(4) + PNG_SIGNATURE + checksum.to_bytes(4)
    return data[:PNG_HEADER_BYTES] + chunk + data[PNG_HEADER_BYTES:]


def _exported(path: Path, format: str) -> bytes:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise Fault(
            'SVG and PNG need the "export" extra. In Attention Lab\'s folder, run '
            'pip install ".[export]".'
        ) from None
    installed = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=installed)
        except Error as error:
            raise Fault(
                f"SVG and PNG need Chromium, which did not start ({_gist(error)}). "
                f"Install it with: {sys.executable} -m playwright install --with-deps chromium"
            ) from None
        try:
            tab = browser.new_page()
            tab.goto(path.as_uri(), timeout=0)
            return base64.b64decode(tab.eval_on_selector("attention-lab", EXPORT, format))
        except Error as error:
            raise Fault(f"the browser could not draw this page ({_gist(error)}).") from None


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
