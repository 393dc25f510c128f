"""What is wrong with the page that a browser shows."""

import os
from pathlib import Path

PICTURES = os.environ.get("KATARIBE_SCREENSHOTS")
_LOOK = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} (${nodes.length})`);
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, `${scrollWidth} px wide`] : found;
}"""


def faults(page, name):
    """By axe's default rules, and sideways overflow. With PICTURES, the page's picture and text are kept."""
    from axe_playwright_python.base import AXE_SCRIPT

    if PICTURES:
        area = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": 1400}
        page.screenshot(path=Path(PICTURES, f"{name}.png"), full_page=True, clip=area)
        Path(PICTURES, f"{name}.txt").write_text(page.locator("body").inner_text())
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [f"{name}: {fault}" for fault in page.evaluate(_LOOK)]
