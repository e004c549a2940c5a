"""Screens, and steps on the page of `play`."""

import re

DESK, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
OUT_OF_REACH = """(finger) => [
  ...document.querySelectorAll("#own .tile, #felt .tile, #prompt :is(strong, button, a), header button")
].filter((each) => each.checkVisibility()).filter((each) => {
  const box = each.getClientRects()[0];
  const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  const small = finger && each.matches("button, a") && Math.min(box.width, box.height) < 43.9;
  return small || box.top < 0 || box.bottom > innerHeight || !each.contains(top);
}).map((each) => each.outerHTML)"""
ENGLISH = re.compile(r"\b(the|you|your|and|of|is|game|round|tiles?|wins?|points?)\b", re.IGNORECASE)


def open_menu(page):
    if page.locator("#side").is_hidden():
        page.click("#open-side")
