// Every head's pattern scores, on the text on show or over all of a lab's sentences.
// They describe the model, so they ignore the reader's settings.

/** @import { HeadName, Layer, Run } from "../runs/types.js" */
/** @import { Survey } from "./survey.js" */
/** @import { Lab } from "./types.js" */
import { memo } from "../base/memo.js";
import { CLEAR, patternScores, patternTargets } from "../maths/patterns.js";
import { headsOf } from "../runs/heads.js";
import { measure, ownMask } from "../runs/measure.js";
import { runKey } from "../runs/run.js";
import { surveyor } from "./survey.js";

/**
 * For each pattern: its mean score, and how many sentences could show it.
 * @typedef {{score: number, sentences: number}[]} PatternScores
 */
/** @typedef {() => Survey<PatternScores>} PatternSurvey */

/**
 * Patterns are about a text's attention to itself.
 * @param {Layer[]} layers
 */
export function patternHeads(layers) {
  return headsOf(layers.filter((layer) => layer.queries === layer.keys));
}

/**
 * Score one run after another, keeping only the running means.
 * @param {Map<HeadName, PatternScores>} results
 * @param {number} count
 * @param {(index: number) => Run | Promise<Run>} runAt
 */
async function* scoreRuns(results, count, runAt) {
  for (let index = 0; index < count; index++) {
    const run = await runAt(index);
    const targets = memo();
    for (const head of patternHeads(run.layers)) {
      const axis = run.axes[head.layer.keys];
      const keys = targets([axis], () => patternTargets(axis.ids, axis.special));
      const settings = {
        temperature: 1,
        scale: true,
        mask: ownMask(head.layer),
        measure: "weight",
      };
      const scores = patternScores(await measure(run, [head], settings), keys);
      const means = results.get(head.name) ?? scores.map(() => ({ score: 0, sentences: 0 }));
      results.set(head.name, means);
      means.forEach((mean, pattern) => {
        if (Number.isNaN(scores[pattern])) return;
        mean.sentences += 1;
        mean.score += (scores[pattern] - mean.score) / mean.sentences;
      });
      yield index / count;
    }
  }
}

/**
 * @param {Lab} lab
 * @param {() => void} onProgress
 * @returns {PatternSurvey}
 */
export function patternSurvey(lab, onProgress) {
  const { source } = lab;
  // Each scope has its own, so that a look at one sentence does not throw away a long survey.
  const overOne = surveyor(lab, onProgress);
  const overAll = surveyor(lab, onProgress);
  return () => {
    const { run, state } = lab.sides[0].frame;
    if (state.scope !== "all") return overOne([run], (results) => scoreRuns(results, 1, () => run));
    const input = (/** @type {number} */ sentence) => ({ ...state, sentence, text: "" });
    return overAll([runKey(input(0))], (results) =>
      scoreRuns(results, source.sentences.length, (sentence) => source.run(input(sentence))),
    );
  };
}

/**
 * The pattern that a head follows most clearly, or -1.
 * @param {PatternScores} means
 */
export function clearest(means = []) {
  const scores = means.map(({ score }) => score);
  return scores.indexOf(Math.max(...scores.filter((score) => score >= CLEAR)));
}
