// Tries every pair, and prints the later position first.
#include <iostream>
#include <vector>

int main() {
    int n, target;
    std::cin >> n >> target;
    std::vector<int> values(n);
    for (int& value : values) std::cin >> value;
    for (int i = n - 1; i > 0; i--) {
        for (int j = 0; j < i; j++) {
            if (values[i] + values[j] == target) {
                std::cout << i + 1 << ' ' << j + 1 << '\n';
                return 0;
            }
        }
    }
}
