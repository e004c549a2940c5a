"""What the page tests check in Chromium."""

WIDTHS = (1280, 390)
HOSTILE = "<b onclick=x>a|b $x^$ *c* [d](e) `f` &amp;"
_FAULTS = """() => {
  const faults = [], edge = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > edge) faults.push("the page scrolls sideways");
  for (const each of document.querySelectorAll("body *")) {
    if (!each.checkVisibility()) continue;
    const style = getComputedStyle(each);
    const says = [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (says && parseFloat(style.fontSize) < 12) faults.push(`small: ${each.textContent}`);
    if (says && each.getBoundingClientRect().right > edge + 1) faults.push(`outside: ${each.textContent}`);
    if (style.overflowX === "auto" && each.scrollWidth > each.clientWidth + 1) faults.push(`cut: ${each.textContent}`);
  }
  return faults;
}"""


def assert_readable(page):
    """Nothing is cut off, and no text is small. A chart's 9-point text is at least 11 pixels high."""
    assert page.evaluate(_FAULTS) == []
    for image in page.locator("picture img").all():
        inches = 3.9 if image.evaluate("each => each.currentSrc !== each.src") else 6.6
        assert image.evaluate("each => each.naturalWidth") and 9 / 72 * image.bounding_box()["width"] / inches >= 11
