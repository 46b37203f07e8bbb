import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class BracketsTest {
    @Test
    void nested() {
        assertTrue(Brackets.balanced("(a(b))"));
    }

    @Test
    void closedTooSoon() {
        assertFalse(Brackets.balanced(")("), "a bracket must be opened before it is closed");
    }
}
