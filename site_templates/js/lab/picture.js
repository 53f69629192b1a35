// The picture that a lab exports: the leading view in light colours, with all that it must say.

/** @import { Drawing, Type } from "../draw/pen.js" */
/** @import { Lab } from "../frames/types.js" */
/** @import { Lead } from "../views/area.js" */
import { wrapped } from "../draw/labels.js";
import { paperTheme } from "../draw/theme.js";
import { fullTitle, lettered } from "../frames/describe.js";
import { notesBySide } from "../frames/notes.js";

const SIDE = 640; // the width of each side
const MARGIN = 20;
const LINE = 17;
const GAP = 12; // above and below the view
const SLACK = 30; // an SVG's text is set in the viewer's font, which may be wider than ours
const TITLE = { bold: true };
const NOTE = { size: 11, fill: "muted" };

/**
 * @param {string[]} paragraphs
 * @param {number} width
 * @param {Type} type
 * @returns {Drawing}
 */
function passage(paragraphs, width, type) {
  const lines = paragraphs.flatMap((paragraph) => wrapped(paragraph, width - SLACK, type));
  return {
    height: LINE * lines.length,
    paint(pen) {
      for (const [i, line] of lines.entries()) pen.text(line, 0, LINE * (i + 0.5), type);
    },
  };
}

/**
 * @param {Drawing[]} drawings
 * @returns {Drawing}
 */
function stacked([first, ...rest]) {
  if (rest.length === 0) return first;
  const lower = stacked(rest);
  return {
    height: first.height + GAP + lower.height,
    paint(pen) {
      first.paint(pen);
      pen.moved(0, first.height + GAP, lower.paint);
    },
  };
}

/** @param {Drawing[]} drawings */
const tallest = (drawings) => Math.max(...drawings.map((drawing) => drawing.height));

/**
 * Each side has its title above it and its own notes below. The credit and shared notes go last.
 * @param {Lab} lab
 * @param {Lead[]} leads
 * @param {string} credit
 */
export function exportPicture(lab, leads, credit) {
  const sides = leads.map((lead) => lead.side);
  const width = sides.length * (SIDE + MARGIN) + MARGIN;
  const { shared, own } = notesBySide(lab, sides);
  const names = sides.map((side) => lettered(lab, side, fullTitle(lab.source, side.frame)));
  const titles = names.map((name) => passage(name.split("\n"), SIDE, TITLE));
  const views = leads.map((lead) => stacked(lead.views.map((view) => view.draw(SIDE))));
  const notes = own.map((paragraphs) => passage(paragraphs, SIDE, NOTE));
  const footer = passage([credit, ...shared], width - 2 * MARGIN, NOTE);
  const viewsAt = MARGIN + tallest(titles) + GAP;
  const notesAt = viewsAt + tallest(views) + GAP;
  const footerAt = notesAt + tallest(notes) + (own.flat().length ? GAP : 0);

  /** @type {Drawing} */
  const drawing = {
    height: footerAt + footer.height + GAP,
    paint(pen) {
      pen.rect(0, 0, width, drawing.height, { fill: "paper" });
      for (const i of sides.keys()) {
        const x = MARGIN + i * (SIDE + MARGIN);
        pen.moved(x, MARGIN, titles[i].paint);
        pen.moved(x, viewsAt, views[i].paint);
        pen.moved(x, notesAt, notes[i].paint);
      }
      pen.moved(MARGIN, footerAt, footer.paint);
    },
  };
  const theme = paperTheme();
  theme.colours.paper = "#fff";
  return { drawing, width, theme, title: names.join(" | ") };
}
