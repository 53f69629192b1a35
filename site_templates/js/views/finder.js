// The head finder: the heads that best follow a pattern, or that most link two chosen words.

/** @import { PatternSurvey } from "../frames/patterns.js" */
/** @import { Survey } from "../frames/survey.js" */
/** @import { Lab, Part } from "../frames/types.js" */
/** @import { HeadName } from "../runs/types.js" */
import { box, button, el, write } from "../base/dom.js";
import { fixed, t } from "../base/strings.js";
import { choice, field } from "../controls/inputs.js";
import { stateChoice, wordChoice } from "../controls/state.js";
import { headTitle } from "../frames/describe.js";
import { patternHeads } from "../frames/patterns.js";
import { frameSurvey } from "../frames/survey.js";
import { PATTERNS } from "../maths/patterns.js";
import { ROLES } from "../state/units.js";

const LISTED = 6;

/**
 * @param {Lab} lab
 * @param {PatternSurvey} patterns
 * @returns {Part}
 */
export function finder(lab, patterns) {
  const { source, payload } = lab;
  const [side] = lab.sides;
  const count = source.sentences.length;
  const names = ["link", ...(patternHeads(source.layers).length ? PATTERNS : [])];
  const links = frameSurvey(
    lab,
    ({ weights, state }) => weights[state.query ?? 0][state.key ?? 0],
    update,
  );
  const kinds = choice((find) => lab.act({ find }));
  const scope = stateChoice(lab, "scope", () =>
    payload.rules.scope.choices.map((name) => [name, t(`scope_${name}`, { count })]),
  );
  const pair = ROLES.map((role) => wordChoice(side, role));
  const pairNode = box("lab-row", ...pair.map((part) => part.node));
  const bar = el("progress", { ariaLabel: t("finder_busy") });
  const status = el("p", { className: "lab-hint", role: "status" });
  /** @type {[HeadName, number][]} */
  let ranked = [];
  const buttons = Array.from({ length: LISTED }, (_, i) =>
    button("", () => lab.act({ head: ranked[i][0] })),
  );

  /** Until a reader says what to look for, choosing a key asks for the heads that link to it. */
  function soughtNow() {
    const wanted = lab.state.find ?? (lab.state.key === null ? "previous" : "link");
    return names.includes(wanted) ? wanted : "link";
  }

  /** @typedef {{survey?: Survey<unknown>, scores: [HeadName, number][], words: string}} Findings */

  /** @returns {Findings} */
  function searchLinks() {
    const { query, key } = lab.state;
    if (query === null || key === null) return { scores: [], words: t("finder_choose") };
    const survey = links(query, key);
    const scores = [...survey.results].filter(([, weight]) => weight > 0);
    return { survey, scores, words: t(scores.length ? "finder_link" : "finder_none") };
  }

  /**
   * @param {string} name
   * @returns {Findings}
   */
  function searchPattern(name) {
    const survey = patterns();
    /** @type {[HeadName, number][]} */
    const scores = [];
    let used = 0;
    for (const [head, means] of survey.results) {
      const { score, sentences } = means[PATTERNS.indexOf(name)];
      if (score > 0) scores.push([head, score]);
      used = Math.max(used, sentences);
    }
    const needsRepeats = used === 0 && ["induction", "duplicate"].includes(name);
    const outcome = scores.length ? name : needsRepeats ? "repeats" : "none";
    const extent = lab.state.scope !== "all" ? "one" : used < count ? "some" : "all";
    const words = `${t(`finder_${outcome}`)} ${t(`finder_used_${extent}`, { used, count })}`;
    return { survey, scores, words };
  }

  function update() {
    const sought = soughtNow();
    kinds.show(
      names.map((name) => [name, t(`pattern_${name}`)]),
      sought,
    );
    pairNode.hidden = sought !== "link";
    for (const part of [scope, ...pair]) part.update();
    const { survey, scores, words } = sought === "link" ? searchLinks() : searchPattern(sought);
    const busy = survey?.done === false;
    ranked = busy ? [] : scores.sort((a, b) => b[1] - a[1]);
    buttons.forEach((node, i) => {
      node.hidden = !ranked[i];
      if (!ranked[i]) return;
      const [head, score] = ranked[i];
      write(node, `${source.trained ? head : headTitle(source, head)} (${fixed(score)})`);
      node.ariaPressed = `${head === lab.state.head}`;
    });
    write(status, busy ? t("finder_busy") : words);
    // The badges wait for the patterns too, whatever is being sought.
    const { done, progress } = patterns();
    bar.hidden = done || lab.state.scope !== "all";
    bar.value = progress;
  }

  const lists = box("lab-row", field(t("finder"), kinds.node));
  if (count > 1 && names.length > 1) lists.append(scope.node);
  return {
    node: box("lab-finder", lists, pairNode, box("lab-chips", ...buttons), status, bar),
    update,
  };
}
