// Math's sine, logarithm, exponential and power. The sums are rounded, as the last bit may differ.
package kernels;

import java.util.function.LongSupplier;

public final class Transcendental implements LongSupplier {
    @Override
    public long getAsLong() {
        double sum = 0;
        for (int i = 1; i <= 5000; i++) {
            double x = i / 100.0;
            sum += Math.sin(x) * Math.cos(2 * x) + Math.log(x) * Math.exp(-x) + Math.pow(x, 0.3) + Math.atan2(x, 3);
        }
        return Math.round(sum * 1000);
    }
}
