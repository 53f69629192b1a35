"""A site's accent colour, made legible on both the light and the dark page."""

import colorsys
import re

HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)
CONTRAST = 4.6  # WCAG asks 4.5 of text; the rest survives rounding to eight bits

Colour = tuple[float, ...]


def accent_css(accent: str, theme_css: str) -> str:
    """Rules that set `--accent` in each scheme, against that scheme's `--panel`."""
    panels = re.findall(r"--panel:\s*(#[0-9a-fA-F]{6})", theme_css) or ["#ffffff"]
    light, dark = (legible(accent, panel) for panel in (panels[0], panels[-1]))
    return (
        f":root{{--accent:{light}}}"
        f"@media screen and (prefers-color-scheme:dark){{:root{{--accent:{dark}}}}}"
    )


def legible(colour: str, background: str) -> str:
    """The colour itself if it reads on the background, or else its nearest shade that does."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    behind = _luminance(_channels(background))
    end = 0.0 if behind > 0.18 else 1.0
    for step in range(101):
        shade = colorsys.hls_to_rgb(hue, lightness + (end - lightness) * step / 100, saturation)
        low, high = sorted([_luminance(shade), behind])
        if (high + 0.05) / (low + 0.05) >= CONTRAST:
            break
    return "#" + bytes(round(255 * channel) for channel in shade).hex()


def _channels(colour: str) -> Colour:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    return tuple(byte / 255 for byte in bytes.fromhex(digits))


def _luminance(colour: Colour) -> float:
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b
