// A method that takes a new path each time that it has been compiled. It must settle all the same.
public class Fickle {
    static int choose(int phase, int value) {
        if (phase == 0) return value + 1;
        if (phase == 1) return value * 3;
        if (phase == 2) return value ^ 5;
        if (phase == 3) return value - 7;
        if (phase == 4) return value << 1;
        if (phase == 5) return value >> 1;
        if (phase == 6) return value | 8;
        if (phase == 7) return value & 77;
        if (phase == 8) return value / 3;
        if (phase == 9) return value % 11;
        if (phase == 10) return -value;
        if (phase == 11) return ~value;
        return value;
    }

    public static void main(String[] args) {
        int value = 0;
        for (int phase = 0; phase < 13; phase++) {
            for (int i = 0; i < 5000; i++) value = choose(phase, value + i);
        }
        System.out.println("settled");
    }
}
