// The values that a lab's data cannot show. The build lists them in the payload.

/** @import { Payload, State } from "./types.js" */

/**
 * The limits that a state goes past.
 * @param {Payload} payload
 * @param {State} state
 */
export function brokenLimits({ limits }, state) {
  const heads = [state.head, state.compare_head ?? state.head];
  return limits.filter(
    ({ key, value, unless }) =>
      state[key] === value && !heads.every((head) => unless.includes(head)),
  );
}

/**
 * The state with the default in place of each value that cannot be shown.
 * @param {Payload} payload
 * @param {State} state
 * @returns {State}
 */
export function withinLimits(payload, state) {
  const defaults = brokenLimits(payload, state).map(({ key }) => [key, payload.rules[key].default]);
  return { ...state, ...Object.fromEntries(defaults) };
}
