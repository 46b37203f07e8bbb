public class Brackets {
    public static boolean balanced(String text) {
        int open = 0;
        for (char each : text.toCharArray()) {
            if (each == '(') open++;
            if (each == ')' && --open < 0) return false;
        }
        return open == 0;
    }
}
