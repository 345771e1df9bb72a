import { batchOf, type Network } from "../network.js";
import type { Trial } from "../trials.js";

const withTreatsExchanged = ({ present, steps }: Trial): Trial => ({
  present,
  steps: steps.map(({ shown, vision }) => ({ shown: { large: shown.small, small: shown.large }, vision })),
});

/** Runs the network again with the treats exchanged, and averages the two runs' beliefs: one rule for both treats. */
export const withTreatSwap =
  (network: Network): Network =>
  (batch, toolbox) => {
    const { add, concat, scale, sliceColumns } = toolbox;
    const plain = network(batch, toolbox);
    const mirror = network(batchOf(batch.trials.map(withTreatsExchanged), toolbox), toolbox);
    const averaged = (target: "myBelief" | "opponentBelief") => {
      const half = mirror[target].columns / 2;
      const back = concat(sliceColumns(mirror[target], half, 2 * half), sliceColumns(mirror[target], 0, half));
      return scale(add(plain[target], back), 0.5);
    };
    return { ...plain, myBelief: averaged("myBelief"), opponentBelief: averaged("opponentBelief") };
  };
