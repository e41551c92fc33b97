// What the VM computes with instructions of its own choice: checksums of every alignment, floating remainders and
// copies that swap bytes.
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class HandWritten {
    static final double[] EDGES = {0, -0.0, 1, -3, 0.1, 360, 1e17, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE,
            -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    public static void main(String[] args) {
        byte[] bytes = new byte[600_000];
        new Random(1).nextBytes(bytes);
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C()}) {
            for (int count = 0; count < 300; count++) System.out.println(add(sum, bytes, count % 17, count));
            for (int count : new int[] {65_536, 524_288, 524_289}) System.out.println(add(sum, bytes, 3, count));
        }
        for (double left : EDGES) {
            for (double right : EDGES) System.out.println(remainders(left, right));
        }
        ByteBuffer bigEndian = ByteBuffer.wrap(bytes).position(1);
        short[] shorts = new short[99];
        int[] ints = new int[99];
        long[] longs = new long[70_000];
        bigEndian.asShortBuffer().get(shorts);
        bigEndian.asIntBuffer().get(ints);
        bigEndian.asLongBuffer().get(longs);
        System.out.println(Arrays.hashCode(shorts) + " " + Arrays.hashCode(ints) + " " + Arrays.hashCode(longs));
    }

    static long add(Checksum sum, byte[] bytes, int start, int count) {
        sum.update(bytes, start, count);
        sum.update(-count * 77);
        return sum.getValue();
    }

    static String remainders(double left, double right) {
        return left % right + " " + (float) left % (float) right;
    }
}
