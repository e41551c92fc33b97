package overhead;

import runner.Ratio;

/**
 * One way in which the new build may be worse than the base.
 *
 * @param line what the report shows: a ratio of the new build to the base
 * @param threshold the change for the worse that is tolerated, as a share
 */
record Check(Report.Line line, boolean lessIsWorse, double threshold, Role role) {
    enum Role {
        /** There is no pass until it is shown to be within its threshold. */
        REQUIRED,
        /** While it looks worse than its threshold, the gate goes on measuring. */
        WATCHED,
        /** It matters only when it is clearly worse. */
        INCIDENTAL,
        /** And it is shown only then, being one of many. */
        DETAIL
    }

    /** Above one is worse. */
    Ratio badness() {
        return lessIsWorse ? line.ratio().inverse() : line.ratio();
    }

    private double limit() {
        return lessIsWorse ? 1 / Math.max(0, 1 - threshold) : 1 + threshold;
    }

    boolean isWithinThreshold(double confidence) {
        return badness().high(confidence) < limit();
    }

    boolean looksWorse() {
        return badness().value() > limit();
    }

    /**
     * To be sure of half the threshold is enough. Were the whole demanded, here as for a pass, a change close to the
     * threshold could never be decided.
     */
    boolean isClearlyWorse(double confidence) {
        return looksWorse() && badness().low(confidence) > Math.sqrt(limit());
    }

    String describe(double confidence) {
        return line.subject() + " " + Report.change(line.ratio(), confidence) + ", where the threshold is "
                + (lessIsWorse ? "-" : "+") + Report.percent(threshold);
    }
}
