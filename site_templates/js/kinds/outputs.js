// What a heads lab gains when it holds the model's output. Other pages carry none of this.

/** @import { Addition } from "../lab/stage.js" */
import { withOutputs } from "../outputs/source.js";

/** @type {Addition} */
export const outputs = {
  source: withOutputs,
  views: {
    // Its modules do not run until it is asked for.
    flow: (side, lab) => {
      /** @type {{flowView: Addition["views"]["flow"]}} */
      const { flowView } = attentionLab.use("flow/view.js");
      return flowView(side, lab);
    },
  },
};
