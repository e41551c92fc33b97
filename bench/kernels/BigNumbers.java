// BigInteger: a factorial, its decimal digits, and a modular power.
package kernels;

import java.math.BigInteger;
import java.util.function.LongSupplier;

public final class BigNumbers implements LongSupplier {
    @Override
    public long getAsLong() {
        BigInteger factorial = BigInteger.ONE;
        for (int n = 2; n <= 1500; n++) factorial = factorial.multiply(BigInteger.valueOf(n));
        BigInteger modulus = BigInteger.ONE.shiftLeft(607).subtract(BigInteger.ONE);
        BigInteger power = factorial.modPow(modulus.shiftRight(3), modulus);
        return factorial.toString().hashCode() + power.longValue();
    }
}
