// String.format, number parsing, BigDecimal and dates.
package kernels;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Locale;
import java.util.function.LongSupplier;

public final class Formatting implements LongSupplier {
    @Override
    public long getAsLong() {
        long checksum = 0;
        BigDecimal total = BigDecimal.ZERO;
        for (int i = 0; i < 400; i++) {
            LocalDate day = LocalDate.ofEpochDay(19_000 + i * 3);
            String line = String.format(Locale.ROOT, "%s;%05d;%.2f", day, i, i * 1.37);
            String price = line.substring(line.lastIndexOf(';') + 1);
            total = total.add(new BigDecimal(price).divide(BigDecimal.valueOf(7), 4, RoundingMode.HALF_EVEN));
            checksum += LocalDate.parse(line.substring(0, 10)).getDayOfYear() + Double.toString(Double.parseDouble(price)).length();
        }
        return checksum + total.toPlainString().hashCode();
    }
}
