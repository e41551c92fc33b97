// Concatenation, StringBuilder, splitting, searching and parsing.
package kernels;

import java.util.Locale;
import java.util.function.LongSupplier;

public final class Strings implements LongSupplier {
    @Override
    public long getAsLong() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 2000; i++) {
            String line = "item-" + i + "," + i * 7919L % 1000 + "," + (i % 3 == 0 ? "sold" : "in stock");
            text.append(line).append('\n');
        }
        long checksum = 0;
        for (String line : text.toString().split("\n")) {
            String[] fields = line.split(",");
            checksum = checksum * 31 + fields[0].toUpperCase(Locale.ROOT).hashCode() + Integer.parseInt(fields[1]);
            if (fields[2].contains("stock")) checksum++;
        }
        return checksum;
    }
}
