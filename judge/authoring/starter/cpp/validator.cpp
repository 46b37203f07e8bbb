// Holds an input to the statement: exit 0 if it is legal.
// A group's validator_args arrive as options, as in `--group two --max_n 2`.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

void require(bool condition, const char* complaint) {
    if (condition) return;
    std::fprintf(stderr, "%s\n", complaint);
    std::exit(1);
}

// Reads a number without a sign or leading zeros, and the one character that must follow it.
long long number(const char* name, long long low, long long high, char after) {
    long long value = 0;
    int digits = 0, next;
    while (std::isdigit(next = std::getchar())) {
        require(digits++ == 0 || value > 0, "a number has a leading zero");
        require(digits <= 18, "a number is too long");
        value = value * 10 + (next - '0');
    }
    require(digits > 0 && next == after, "expected numbers, with one space or line break after each");
    if (value < low || value > high) {
        std::fprintf(stderr, "%s is %lld, not from %lld to %lld\n", name, value, low, high);
        std::exit(1);
    }
    return value;
}

int main(int argc, char* argv[]) {
    int max_n = 1000;
    bool ordered = false;
    for (int i = 1; i + 1 < argc; i += 2) {
        if (!std::strcmp(argv[i], "--max_n")) max_n = std::atoi(argv[i + 1]);
        else if (!std::strcmp(argv[i], "--ordered")) ordered = !std::strcmp(argv[i + 1], "true");
        else require(!std::strcmp(argv[i], "--group"), "validator_args has a key that the validator does not know");
    }

    int n = number("n", 2, max_n, ' ');
    int target = number("the target", 0, 2000, '\n');
    std::vector<int> values(n);
    bool has_pair = false;
    for (int i = 0; i < n; i++) {
        values[i] = number("a value", 0, 1000, i + 1 < n ? ' ' : '\n');
        require(!ordered || i == 0 || values[i - 1] <= values[i], "the list is not sorted");
        for (int j = 0; j < i; j++) has_pair |= values[i] + values[j] == target;
    }
    require(std::getchar() == EOF, "there is more after the list");
    require(has_pair, "no pair adds up to the target");
}
