package overhead;

import java.util.List;
import java.util.Map;
import runner.Configuration;
import runner.Results;

/**
 * What is asked of the samples: the gate's verdict, or a survey.
 *
 * @param references for each configuration, those that it may be compared with; the first that has a figure is taken
 */
record Question(boolean isGate, Gate.Limits limits, Map<Configuration, List<Configuration>> references) {
    Report.Findings answer(Results results) {
        return isGate ? new Gate(results, limits).findings() : new Survey(results, references, limits.threshold()).findings();
    }
}
