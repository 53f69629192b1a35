// WordPiece: split the text into words, then each word into the longest pieces that are known.

/** @import {Piece, TokenizerRules} from "./types.js" */
/** @typedef {{letter: string, at: number}[]} Word normalised letters, and where each was typed */

export class WordPiece {
  /** @param {TokenizerRules} rules */
  constructor(rules) {
    this.rules = rules;
    this.ids = new Map(rules.vocabulary.map((token, id) => [token, id]));
    this.dropped = new RegExp(rules.dropped, "u");
    this.alone = new RegExp(rules.alone, "u");
    this.spaces = new RegExp(rules.spaces, "u");
    this.special = Object.entries(rules.special)
      .map(([token, id]) => ({ letters: [...token], id }))
      .sort((a, b) => b.letters.length - a.letters.length);
  }

  /**
   * @param {string[]} text its characters
   * @returns {Piece[]}
   */
  tokenize(text) {
    /** @param {number} id */
    const added = (id) => ({ id, start: 0, end: 0, special: true });
    /** @type {Piece[]} */
    const pieces = this.rules.before.map(added);
    /** @type {Word} */
    let word = [];
    const endWord = () => {
      pieces.push(...this.split(word));
      word = [];
    };

    for (let at = 0; at < text.length; at++) {
      const typed = this.special.find(({ letters }) => letters.every((c, i) => c === text[at + i]));
      if (typed) {
        endWord();
        pieces.push({ id: typed.id, start: at, end: at + typed.letters.length, special: true });
        at += typed.letters.length - 1;
        continue;
      }
      if (this.dropped.test(text[at])) continue;
      // An uncased model changes "É" to "e". Punctuation and ideographs are words on their own.
      for (const letter of this.rules.changed[text[at]] ?? text[at]) {
        const alone = this.alone.test(letter);
        const space = this.spaces.test(letter);
        if (alone || space) endWord();
        if (!space) word.push({ letter, at });
        if (alone) endWord();
      }
    }
    endWord();
    return pieces.concat(this.rules.after.map(added));
  }

  /**
   * Take the longest known piece from the front of the word, again and again.
   * If that ever fails, the whole word is the unknown token.
   * @param {Word} word
   * @returns {Piece[]}
   */
  split(word) {
    const { prefix, unknown, longestWord } = this.rules;
    /** @type {(id: number, from: number, to: number) => Piece} */
    const piece = (id, from, to) => ({
      id,
      start: word[from].at,
      end: word[to - 1].at + 1,
      continues: from > 0,
    });
    if (word.length > longestWord) return [piece(unknown, 0, word.length)];

    const letters = word.map(({ letter }) => letter);
    const pieces = [];
    for (let from = 0, to = word.length; from < word.length; ) {
      if (to === from) return [piece(unknown, 0, word.length)];
      const id = this.ids.get((from > 0 ? prefix : "") + letters.slice(from, to).join(""));
      if (id === undefined) {
        to--;
      } else {
        pieces.push(piece(id, from, to));
        [from, to] = [to, word.length];
      }
    }
    return pieces;
  }
}
