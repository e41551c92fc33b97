// Calls of the JDK's own JNI methods that do almost nothing.
package kernels;

import java.util.function.LongSupplier;
import java.util.zip.Adler32;

public final class NativeCalls implements LongSupplier {
    @Override
    public long getAsLong() {
        var adler = new Adler32();
        for (int i = 0; i < 20_000; i++) adler.update(i);
        return adler.getValue();
    }
}
